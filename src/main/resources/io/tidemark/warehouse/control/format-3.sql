ALTER TABLE tidemark.Fact ADD ViewShape ${text} NULL;
INSERT INTO tidemark.Upkeep (Pipeline) SELECT Name FROM tidemark.Pipeline WHERE Name NOT IN (SELECT Pipeline FROM tidemark.Upkeep);
