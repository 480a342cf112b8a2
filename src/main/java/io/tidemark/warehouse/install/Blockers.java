package io.tidemark.warehouse.install;

import static java.util.stream.Collectors.joining;

import io.tidemark.jdbc.Database;
import io.tidemark.jdbc.Faults;
import io.tidemark.model.Changelog;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.Printable;
import io.tidemark.model.TidemarkException;
import io.tidemark.model.TransientFault;
import io.tidemark.warehouse.dialect.SetupDialect;
import io.tidemark.warehouse.dialect.WarehouseDialect;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a lock timeout into an error that names the session which holds the lock. */
public record Blockers(Database warehouse) {
  private static final int QUOTED_CHARACTERS = 100;

  /** A script's statement has met the lock timeout. The server does not say on which object. */
  static final class BlockedStatement extends TransientFault {
    private static final long serialVersionUID = 1L;

    private final String statement;

    BlockedStatement(String statement, SQLException cause) {
      super(Faults.said(cause), cause, false);
      this.statement = statement;
    }
  }

  /** Runs the work. It must use only the warehouse, since any lock timeout is blamed on that. */
  public <T> T named(Supplier<T> work) {
    try {
      return work.get();
    } catch (TransientFault e) {
      if (e.getCause() instanceof SQLException fault
          && WarehouseDialect.of(warehouse.dialect()).isLockTimeout(fault)) {
        throw new TidemarkException(
            ErrorCode.CHECK_FAILED,
            "Another session's open transaction is in the way, so the waiting work was undone.\n%s\nLet that transaction end, or raise tuning.lock-timeout, and try again. %s"
                .formatted(
                    describe(e instanceof BlockedStatement blocked ? blocked.statement : ""),
                    Changelog.step("A command that is blocked exits with 1")),
            fault);
      }
      throw e;
    }
  }

  private String describe(String statement) {
    List<String> lines = new ArrayList<>();
    if (!statement.isEmpty()) {
      lines.add(
          "This waited: "
              + (statement.length() > QUOTED_CHARACTERS
                  ? statement.substring(0, QUOTED_CHARACTERS) + "..."
                  : statement));
    }
    try {
      onTarget(warehouse.call(SetupDialect.of(warehouse.dialect())::holds), statement)
          .forEach(hold -> lines.add(hold.object() + " is held by " + hold.session() + "."));
    } catch (TidemarkException | TransientFault e) {
      lines.add(
          "The warehouse does not tell this login which session: "
              + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
    }
    return lines.stream().map(line -> "  " + Printable.of(line)).collect(joining("\n"));
  }

  /**
   * The locks on the object that the statement names first, which is the one that it changes. If it
   * names none of the locked objects, all the locks.
   */
  private static List<SetupDialect.Hold> onTarget(List<SetupDialect.Hold> holds, String statement) {
    int first = holds.stream().mapToInt(hold -> position(hold, statement)).min().orElse(0);
    return holds.stream().filter(hold -> position(hold, statement) == first).toList();
  }

  private static int position(SetupDialect.Hold hold, String statement) {
    Matcher name =
        Pattern.compile(
                Pattern.quote(hold.object().schema())
                    + "\\W{1,3}"
                    + Pattern.quote(hold.object().name())
                    + "(?!\\w)",
                Pattern.CASE_INSENSITIVE)
            .matcher(statement);
    return name.find() ? name.start() : Integer.MAX_VALUE;
  }
}
