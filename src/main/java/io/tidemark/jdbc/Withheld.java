package io.tidemark.jdbc;

import com.microsoft.sqlserver.jdbc.SQLServerError;
import com.microsoft.sqlserver.jdbc.SQLServerException;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/**
 * Stands in for a driver's exception whose words can quote a row's value. Messages and their causes
 * end up in logs, in Flink's web UI and in {@code tidemark.Failure}, whose readers may have no
 * right to the data. It keeps the error's number and its known causes, and nothing of its text.
 */
final class Withheld extends SQLException {
  private static final long serialVersionUID = 1L;

  /** Error numbers from here on are raised by users' code. SQL Server's own are lower. */
  private static final int FIRST_OF_USERS = 50_000;

  private final EnumSet<Cause> causes = EnumSet.noneOf(Cause.class);

  private Withheld(String words, SQLException fault) {
    super(words + " (" + codeOf(fault) + ")", fault.getSQLState(), fault.getErrorCode());
    Stream.of(Cause.values()).filter(cause -> cause.explains(fault)).forEach(causes::add);
  }

  /** A stand-in for the fault if it can quote a value, and otherwise the fault itself. */
  static SQLException ifItQuotesValues(SQLException fault) {
    return fault instanceof Withheld
        ? fault
        : ownWords(fault).<SQLException>map(words -> new Withheld(words, fault)).orElse(fault);
  }

  boolean isExplainedBy(Cause cause) {
    return causes.contains(cause);
  }

  private static Optional<String> ownWords(SQLException fault) {
    if (Cause.DIVISION_BY_ZERO.explains(fault)) {
      return Optional.of("division by zero");
    } else if (Cause.OVERFLOW.explains(fault)) {
      return Optional.of("a value is too long or out of range for its type");
    } else if (Cause.BAD_VALUE.explains(fault)) {
      return Optional.of("a value cannot be converted, or a function does not take it");
    } else if (Cause.QUOTED_DUPLICATE.explains(fault)) {
      // The index and its table come first, and then the key in parentheses.
      return Optional.of(
          String.valueOf(fault.getMessage())
              .replaceFirst("(?s)( The duplicate key value is )?\\(.*", ""));
    }
    return StreamSupport.stream(fault.spliterator(), false)
        .flatMap(each -> raiser(each).stream())
        .findFirst()
        .map(routine -> "the trigger or routine " + routine + " raised an error of its own");
  }

  /** The user's trigger or routine that wrote the error's text, which can then hold anything. */
  private static Optional<String> raiser(Throwable fault) {
    if (fault instanceof SQLServerException driver) {
      return Optional.ofNullable(driver.getSQLServerError())
          .filter(error -> error.getErrorNumber() >= FIRST_OF_USERS)
          .map(SQLServerError::getProcedureName)
          .filter(name -> !name.isEmpty());
    }
    return Optional.ofNullable(
            fault instanceof PSQLException driver ? driver.getServerErrorMessage() : null)
        .filter(error -> "exec_stmt_raise".equals(error.getRoutine()))
        .map(ServerErrorMessage::getWhere)
        .map(
            where ->
                where.lines().findFirst().orElse("").replaceAll("^PL/pgSQL function | line .*", ""))
        .filter(name -> !name.equals("inline_code_block"));
  }

  private static String codeOf(SQLException fault) {
    return fault.getErrorCode() == 0
        ? "SQLSTATE " + fault.getSQLState()
        : "error " + fault.getErrorCode();
  }
}
