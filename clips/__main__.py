from clips.cli import main

raise SystemExit(main())
