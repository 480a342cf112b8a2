USE [master]
GO
/****** Object:  Database [Shop] ******/
CREATE DATABASE [Shop] ON PRIMARY (NAME = N'Shop', FILENAME = N'D:\Shop.mdf')
GO
USE [Shop]
GO
SET ANSI_NULLS ON
SET DATEFORMAT dmy
GO
CREATE SCHEMA [Sales]
GO
CREATE TYPE [dbo].[Label] FROM [nvarchar](20) NOT NULL
GO
IF OBJECT_ID(N'dbo.Goods', N'U') IS NOT NULL DROP TABLE dbo.Goods
CREATE TABLE [dbo].[Goods](
	[GoodID] [int] IDENTITY(10,5) NOT NULL,
	[Name] [dbo].[Label],
	[Price] [money] NULL CONSTRAINT [DF_Price] DEFAULT ((1.5)),
	[Picture] [image] NULL,
 CONSTRAINT [PK_Goods] PRIMARY KEY CLUSTERED ([GoodID] ASC)
   WITH (PAD_INDEX = OFF, IGNORE_DUP_KEY = OFF) ON [PRIMARY]
) ON [Archive] TEXTIMAGE_ON [Archive]
GO
CREATE TABLE [Sales].[Order Lines](
	[LineID] [int] NOT NULL PRIMARY KEY,
	[GoodID] [int] NOT NULL,
	[Sold] [datetime] NULL,
	[Quantity] [tinyint] NOT NULL CONSTRAINT CK_Quantity CHECK (Quantity > 0),
	[Half]  AS ([Quantity] / (2)),
	[Paid] [bit] NOT NULL
)
GO
ALTER TABLE [Sales].[Order Lines] ADD CONSTRAINT [DF_Paid] DEFAULT ((0)) FOR [Paid]
ALTER TABLE [Sales].[Order Lines] WITH CHECK ADD CONSTRAINT [FK_Good] FOREIGN KEY([GoodID])
REFERENCES [dbo].[Goods] ([GoodID]) ON DELETE CASCADE
CREATE NONCLUSTERED INDEX [IX_Sold] ON [Sales].[Order Lines] ([Sold])
GO
CREATE VIEW [Sales].[By Good] AS
SELECT g.Name, SUM(l.Quantity * g.Price) AS Revenue
FROM Sales.[Order Lines] l JOIN Goods g ON g.GoodID = l.GoodID GROUP BY g.Name
GO
CREATE PROCEDURE dbo.Wipe AS
DELETE FROM dbo.Goods
GO
SET IDENTITY_INSERT [dbo].[Goods] ON
INSERT [dbo].[Goods] ([GoodID], [Name], [Price], [Picture]) VALUES (20, N'Tea; it''s ok?', 2.00005, 0xABC)
SET IDENTITY_INSERT [dbo].[Goods] OFF
INSERT dbo.Goods (Name) VALUES (N'Käse'), ('
GO
')
INSERT INTO Sales.[Order Lines] VALUES (1, 20, '03/04/24', 5, 'true'), (2, 25, CAST(N'2024-05-06T07:08:09.003' AS DateTime), 3.9, 7)
INSERT Sales.[Order Lines] (LineID, GoodID, Quantity) SELECT GoodID, GoodID, GoodID / 4 FROM Goods
UPDATE Sales.[Order Lines] SET Quantity += 2 WHERE Sold < '01/05/2024'
DELETE Goods WHERE Name LIKE '%go%'
GO
