package io.tidemark.jdbc;

import com.microsoft.sqlserver.jdbc.SQLServerException;
import io.tidemark.config.Endpoint;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Printable;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import java.sql.SQLException;
import java.util.Optional;

/** Turns a driver's exception into a transient fault, or one that tells a person what to do. */
public final class Faults {
  private Faults() {}

  /**
   * A login that has worked can fail in countless ways while a server restarts or fails over, even
   * as a wrong password. So once a job has reached the database, every such fault is transient.
   */
  static RuntimeException ofLogin(Endpoint endpoint, SQLException fault, boolean reached) {
    boolean refused = Cause.REFUSED_LOGIN.explains(fault);
    boolean noDatabase = Cause.NO_DATABASE.explains(fault);
    Optional<String> metDefault = PostgresLoginAdvice.of(endpoint, fault);
    String advice;
    if (metDefault.isPresent()) {
      advice = metDefault.get();
    } else if (noDatabase) {
      advice =
          "Check the database's name in %s.url, that it is online, and that the login may use it."
              .formatted(endpoint.role());
    } else {
      advice =
          "Check %s in the pipeline file, and that the server is up."
              .formatted(refused ? "the username and the password" : endpoint.role() + ".url");
    }
    String message =
        "Cannot connect to the %s at %s: %s\n%s"
            .formatted(endpoint.role(), endpoint.url(), said(fault), advice);
    boolean misconfigured =
        refused
            || noDatabase
            || metDefault.isPresent()
            || Cause.REFUSED_CERTIFICATE.explains(fault);
    return reached || (isTransient(fault) && !misconfigured)
        ? new TransientFault(message, fault, false)
        : new TidemarkException(ErrorCode.UNREACHABLE, message, fault);
  }

  /** An unknown error is transient if {@code sessionAtFault}, as when it ended the session. */
  static RuntimeException ofStatement(Endpoint endpoint, SQLException raw, boolean sessionAtFault) {
    SQLException fault = withoutValues(raw);
    String role = endpoint.role();
    String said = said(fault);
    if (Cause.NO_ROOM.explains(fault)) {
      return TransientFault.forLackOfRoom(
          "The " + role + " has no room in its log or on its disk: " + said, fault);
    }
    // Only in the warehouse: Tidemark takes no locks on the source, so there another session is the
    // cause.
    if (role.equals("warehouse") && Cause.OUT_OF_LOCKS.explains(fault)) {
      return new TidemarkException(
          ErrorCode.DATABASE_ERROR,
          "The warehouse has no memory for more locks: "
              + said
              + "\n"
              + "Nothing was written. Give it more memory, or lower tuning.loads-at-once, and start"
              + " the job.",
          fault);
    }
    if (sessionAtFault || isTransient(raw)) {
      return new TransientFault(
          "The " + role + " failed: " + said, fault, Cause.TIMEOUT.explains(fault));
    }
    if (Cause.OVERFLOW.explains(fault)) {
      return new TidemarkException(
          ErrorCode.VALUE_OVERFLOW,
          ("A value does not fit its column in the %s: %s\n"
                  + "Nothing was written. %s or correct the source row, then `tidemark resync`, and"
                  + " start the job.")
              .formatted(
                  role,
                  said,
                  role.equals("source")
                      ? "Cast to a wider type in the pipeline file"
                      : "Run `tidemark init --widen`"),
          fault);
    }
    return new TidemarkException(
        ErrorCode.DATABASE_ERROR,
        "The %s refused a statement: %s\n%s".formatted(role, said, advice(fault)),
        fault);
  }

  public static boolean breaksConstraint(SQLException fault) {
    return Cause.CONSTRAINT.explains(fault);
  }

  /** The fault as it may be logged, or kept as a cause: without any row's value. */
  public static SQLException withoutValues(SQLException fault) {
    return Withheld.ifItQuotesValues(fault);
  }

  /** The server's words on one line, or our own where they can quote a row's value. */
  public static String said(SQLException fault) {
    return verbatim(withoutValues(fault));
  }

  /** The server's words whatever they quote. Only for a person who has asked to see rows. */
  public static String verbatim(SQLException fault) {
    // PostgreSQL's driver puts each further field of an error on an indented line.
    return Printable.of(String.valueOf(fault.getMessage()).replaceAll("\n  (?=[\\p{L} ]+: )", " "));
  }

  private static String advice(SQLException fault) {
    if (Cause.MISSING_RIGHT_OR_OBJECT.explains(fault)) {
      return "Run `tidemark check` to look for the cause.";
    }
    if (Cause.BAD_VALUE.explains(fault)) {
      return "A value in one row is the cause. Correct that source row, or make the expression"
          + " accept it. The change table keeps the old value, so then run `tidemark resync`.";
    }
    if (Cause.CONSTRAINT.explains(fault)) {
      return "A constraint or a unique index refuses a row. Drop it, or add what it asks for, and"
          + " try again. No resync is needed.";
    }
    return "Remove the cause that the server names, and try again. Its own log may say more.";
  }

  /**
   * Also true for a missing object, since a server may report an object that the login has no right
   * to as missing.
   */
  public static boolean isMissingRight(SQLException fault) {
    return Cause.MISSING_RIGHT_OR_OBJECT.explains(fault);
  }

  /** Whether one row's value can be the cause, as with a division by zero or a failed cast. */
  public static boolean isValueError(SQLException fault) {
    return Cause.BAD_VALUE.explains(fault);
  }

  /** Whether a value is too large or too long for its type. */
  public static boolean isOverflow(SQLException fault) {
    return Cause.OVERFLOW.explains(fault);
  }

  /** For work that handles a refusal itself, and must leave other faults to be retried. */
  public static void throwIfTransient(SQLException fault) throws SQLException {
    if (isTransient(fault)) {
      throw fault;
    }
  }

  /** Whether a fault can go away by itself, and so says nothing about the statement. */
  public static boolean isTransient(SQLException fault) {
    return Cause.UNAVAILABLE.explains(fault)
        || Cause.TIMEOUT.explains(fault)
        || Cause.NO_ROOM.explains(fault)
        || Cause.anyIn(fault, Faults::isTransientWithoutNumber);
  }

  private static boolean isTransientWithoutNumber(Throwable fault) {
    // From severity 17 on, SQL Server blames its own resources and not the statement.
    return (fault instanceof SQLServerException driver
            && driver.getSQLServerError() != null
            && driver.getSQLServerError().getErrorSeverity() >= 17)
        // A plan cached before a column was retyped fails once.
        || String.valueOf(fault.getMessage()).contains("cached plan must not change");
  }
}
