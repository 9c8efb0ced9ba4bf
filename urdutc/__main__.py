from urdutc.cli import main

main()
