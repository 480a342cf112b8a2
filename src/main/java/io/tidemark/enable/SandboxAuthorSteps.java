package io.tidemark.enable;

import io.tidemark.jdbc.Dialect;
import io.tidemark.model.TableName;
import io.tidemark.source.cdc.changes.ChangeContext;

/** The sandbox's form of the steps that note who makes each transaction. */
final class SandboxAuthorSteps implements AuthorSteps {
  private static final String ROUTINE = ChangeContext.TABLE.schema() + ".NoteAuthor";

  @Override
  public String createTable() {
    return """
    CREATE TABLE IF NOT EXISTS %s (
      SessionID int PRIMARY KEY, TransactionID bigint NOT NULL,
      LoginName varchar(128), AppUser varchar(256), Reason varchar(1000));
    """
        .formatted(ChangeContext.TABLE);
  }

  @Override
  public Step createRoutine() {
    return new Step(
        """
        Create the function that makes the note, once in a transaction.
        It records the login. Before its first change, an application can add a user and a reason:
          SET tidemark.app_user = 'clerk 17';
          SET tidemark.reason = 'Price correction';\
        """,
        """
        CREATE OR REPLACE FUNCTION %s() RETURNS trigger
        LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog AS $$
        BEGIN
          INSERT INTO %s AS noted
          VALUES (pg_backend_pid(), txid_current(), session_user,
                  left(nullif(current_setting('tidemark.app_user', true), ''), 256),
                  left(nullif(current_setting('tidemark.reason', true), ''), 1000))
          ON CONFLICT (SessionID) DO UPDATE
          SET TransactionID = excluded.TransactionID, LoginName = excluded.LoginName,
              AppUser = excluded.AppUser, Reason = excluded.Reason
          WHERE noted.TransactionID <> excluded.TransactionID;
          RETURN NULL;
        END $$;
        """
            .formatted(ROUTINE, ChangeContext.TABLE));
  }

  @Override
  public Step createTrigger(TableName table) {
    return new Step(
        "Note the author of each change to %s.".formatted(Dialect.POSTGRES.quote(table)),
        "CALL sys.add_statement_trigger(%s, 'tidemark_author', '%s');"
            .formatted(SandboxSteps.find(table), ROUTINE));
  }
}
