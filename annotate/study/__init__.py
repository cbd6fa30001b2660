"""What a study is made of, apart from its pairs: wording, material and recruiters."""
