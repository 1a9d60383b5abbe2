from spana.cli import main

main()
