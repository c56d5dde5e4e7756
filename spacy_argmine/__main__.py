"""`python -m spacy_argmine`"""

from _argmine import main

if __name__ == "__main__":
    main()
