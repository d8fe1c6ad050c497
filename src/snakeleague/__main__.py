from snakeleague.cli import main

main()
