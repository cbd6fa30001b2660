from relatum_site.cli import main

main()
