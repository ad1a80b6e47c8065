from clcts.cli import main

main()
