from worldatlas.site_builder.cli import main

if __name__ == "__main__":
    main()
