package io.tidemark.enable;

import io.tidemark.jdbc.Dialect;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.changes.ChangeContext;

/** SQL Server's form of the steps that note who makes each transaction. */
final class SqlServerAuthorSteps implements AuthorSteps {
  private static final Dialect SQL = Dialect.SQL_SERVER;
  private static final String CONTEXT = SQL.quote(ChangeContext.TABLE);
  private static final String ROUTINE =
      SQL.quote(new TableName(ChangeContext.TABLE.schema(), "NoteAuthor"));

  @Override
  public String createTable() {
    return """
    IF OBJECT_ID(%s, N'U') IS NULL
      CREATE TABLE %s (
        SessionID int NOT NULL PRIMARY KEY, TransactionID bigint NOT NULL,
        LoginName nvarchar(128) NULL, AppUser nvarchar(256) NULL, Reason nvarchar(1000) NULL);
    """
        .formatted(SQL.literal(CONTEXT), CONTEXT);
  }

  @Override
  public Step createRoutine() {
    // The hint keeps a serializable transaction from locking the rows of other sessions.
    String procedure =
        """
        CREATE OR ALTER PROCEDURE %1$s AS
        BEGIN
          SET NOCOUNT ON;
          DECLARE @transaction bigint = CURRENT_TRANSACTION_ID();
          DECLARE @noted bigint = (
            SELECT TransactionID FROM %2$s WITH (READCOMMITTED) WHERE SessionID = @@SPID);
          IF @noted = @transaction
            RETURN;
          DECLARE @user nvarchar(256) = CAST(SESSION_CONTEXT(N'tidemark.app_user') AS nvarchar(256));
          DECLARE @reason nvarchar(1000) = CAST(SESSION_CONTEXT(N'tidemark.reason') AS nvarchar(1000));
          IF @noted IS NULL
            INSERT INTO %2$s (SessionID, TransactionID, LoginName, AppUser, Reason)
            VALUES (@@SPID, @transaction, ORIGINAL_LOGIN(), @user, @reason);
          ELSE
            UPDATE %2$s WITH (READCOMMITTED)
            SET TransactionID = @transaction, LoginName = ORIGINAL_LOGIN(), AppUser = @user, Reason = @reason
            WHERE SessionID = @@SPID;
        END;\
        """
            .formatted(ROUTINE, CONTEXT);
    return new Step(
        """
        Create the procedure that makes the note, once in a transaction.
        It records the login. Before its first change, an application can add a user and a reason:
          EXEC sys.sp_set_session_context N'tidemark.app_user', N'clerk 17';
          EXEC sys.sp_set_session_context N'tidemark.reason', N'Price correction';\
        """,
        "EXEC (%s);\nGRANT EXECUTE ON %s TO public;".formatted(SQL.literal(procedure), ROUTINE));
  }

  @Override
  public Step createTrigger(TableName table) {
    return new Step(
        """
        Note the author of each change to %s.
        On a table with a trigger, OUTPUT without INTO fails with error 334. Entity Framework Core 7
        and later writes such statements unless its model declares the trigger.\
        """
            .formatted(SQL.quote(table)),
        // The trigger's name may be taken, because a table that was renamed keeps its trigger under
        // the old name.
        """
        DECLARE @table int = %s;
        DECLARE @schema nvarchar(300) = %s;
        DECLARE @name sysname = LEFT(%s, 100) + N'_tidemark_author';
        IF OBJECT_ID(@schema + QUOTENAME(@name)) IS NOT NULL
          SET @name = CONCAT(@name, N'_', @table);
        DECLARE @create nvarchar(max) = N'CREATE TRIGGER ' + @schema + QUOTENAME(@name) + %s;
        IF NOT EXISTS (SELECT 1 FROM sys.triggers WHERE parent_id = @table AND CHARINDEX(N'_tidemark_author', name) > 0)
          EXEC (@create);
        """
            .formatted(
                SqlServerSteps.id(table),
                SQL.literal(SQL.quote(table.schema()) + "."),
                SQL.literal(table.name()),
                SQL.literal(
                    " ON %s\n    AFTER INSERT, UPDATE, DELETE AS SET NOCOUNT ON; EXEC %s;"
                        .formatted(SQL.quote(table), ROUTINE))));
  }
}
