from tablekit.cli import main

main()
