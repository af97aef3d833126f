"""Link trouble and recovery. Each check judges the last step of its kind that was played."""
