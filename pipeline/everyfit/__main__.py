from everyfit.cli.main import main

main()
