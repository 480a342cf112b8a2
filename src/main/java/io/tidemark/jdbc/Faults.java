package io.tidemark.jdbc;

import com.microsoft.sqlserver.jdbc.SQLServerError;
import com.microsoft.sqlserver.jdbc.SQLServerException;
import io.tidemark.config.Endpoint;
import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import java.net.SocketTimeoutException;
import java.sql.SQLException;
import java.sql.SQLTimeoutException;
import java.util.List;
import java.util.Set;

/** Sorts the drivers' exceptions into those that pass and those that need a person. */
final class Faults {
  /** Deadlock, lock timeout, snapshot conflicts, failover, recovery and Azure's throttling. */
  private static final Set<Integer> SQL_SERVER_PASSING =
      Set.of(
          64, 233, 539, 596, 601, 921, 922, 927, 942, 952, 976, 978, 983, 988, 1205, 1222, 3906,
          3960, 3961, 4060, 4221, 6005, 10053, 10054, 10928, 10929, 18401, 40020, 40143, 40166,
          40197, 40501, 40540, 40613, 42108, 42109, 49918, 49919, 49920);

  /** From this severity on, SQL Server blames its own resources and not the statement. */
  private static final int SQL_SERVER_RESOURCE_SEVERITY = 17;

  private static final Set<Integer> SQL_SERVER_OVERFLOW = Set.of(220, 232, 2628, 8115, 8152);

  /** Failed conversions, overflows, division by zero, and bad arguments of built-in functions. */
  private static final Set<Integer> SQL_SERVER_BAD_VALUE =
      Set.of(
          220, 232, 234, 235, 236, 237, 241, 242, 244, 245, 248, 281, 289, 292, 293, 294, 295, 296,
          298, 517, 535, 536, 537, 2628, 3623, 8114, 8115, 8134, 8152, 8169, 8170, 9807, 9812, 9813,
          9819, 13609);

  private static final int SQL_SERVER_LOGIN_FAILED = 18456;

  /** Connection, rollback, resources, locks, shutdown, I/O, a standby, an ended idle session. */
  private static final List<String> PASSING_STATES =
      List.of("08", "40", "53", "55P03", "57", "58", "25006", "25P03", "HY008");

  private static final List<String> OVERFLOW_STATES = List.of("22001", "22003", "22021");

  private Faults() {}

  static RuntimeException translate(Endpoint endpoint, SQLException fault, boolean connecting) {
    String said = fault.getMessage();
    if (connecting) {
      String message =
          "Cannot connect to the %s at %s: %s\nCheck %s in the pipeline file, and that the server is up."
              .formatted(
                  endpoint.role(),
                  endpoint.url(),
                  said,
                  isRefusedLogin(fault)
                      ? "the username and the password"
                      : endpoint.role() + ".url");
      return passes(fault) && !isRefusedLogin(fault)
          ? new PassingFault(message, fault, false)
          : new TidemarkException(ErrorCode.UNREACHABLE, message, fault);
    }
    if (passes(fault)) {
      return new PassingFault(
          "The " + endpoint.role() + " failed: " + said, fault, isTimeout(fault));
    }
    if (SQL_SERVER_OVERFLOW.contains(fault.getErrorCode()) || hasState(fault, OVERFLOW_STATES)) {
      return new TidemarkException(
          ErrorCode.VALUE_OVERFLOW,
          ("A value does not fit its column in the %s: %s\n"
               + "Nothing was written. Run `tidemark init --widen` or correct the source row, then"
               + " `tidemark resync`, and start the job.")
              .formatted(endpoint.role(), said),
          fault);
    }
    return new TidemarkException(
        ErrorCode.DATABASE_ERROR,
        "The %s refused a statement: %s\nRun `tidemark check` to look for the cause."
            .formatted(endpoint.role(), said),
        fault);
  }

  static boolean passes(SQLException fault) {
    if (fault instanceof SQLServerException driverFault
        && driverFault.getSQLServerError() != null) {
      SQLServerError error = driverFault.getSQLServerError();
      return SQL_SERVER_PASSING.contains(error.getErrorNumber())
          || error.getErrorSeverity() >= SQL_SERVER_RESOURCE_SEVERITY;
    }
    // Bulk copy wraps a fault of its metadata queries in one that has neither number nor state.
    if (fault.getSQLState() == null && fault.getCause() instanceof SQLException wrapped) {
      return passes(wrapped);
    }
    // A plan cached before a column was retyped fails once.
    boolean stalePlan = String.valueOf(fault.getMessage()).contains("cached plan must not change");
    return hasState(fault, PASSING_STATES) || isTimeout(fault) || stalePlan;
  }

  static boolean isValueError(SQLException fault) {
    return fault instanceof SQLServerException
        ? SQL_SERVER_BAD_VALUE.contains(fault.getErrorCode())
        : hasState(fault, List.of("22"));
  }

  private static boolean isRefusedLogin(SQLException fault) {
    return fault.getErrorCode() == SQL_SERVER_LOGIN_FAILED
        || hasState(fault, List.of("28", "08004"));
  }

  private static boolean isTimeout(SQLException fault) {
    return fault instanceof SQLTimeoutException
        || fault.getCause() instanceof SocketTimeoutException
        || hasState(fault, List.of("57014", "HY008"));
  }

  private static boolean hasState(SQLException fault, List<String> prefixes) {
    String state = fault.getSQLState();
    return state != null && prefixes.stream().anyMatch(state::startsWith);
  }
}
