ALTER TABLE tidemark.Fact ADD ViewShape ${text} NULL;
