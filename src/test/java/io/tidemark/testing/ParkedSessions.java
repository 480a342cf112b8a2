package io.tidemark.testing;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.flink.util.IOUtils;
import org.postgresql.Driver;

/**
 * Gives the next login to a database the session that an earlier one has closed. A new session must
 * read PostgreSQL's catalog again, which costs more than most tests' statements do.
 *
 * <p>It serves only a database's plain URL. A proxy, another user and Flink's sink get new
 * sessions.
 */
final class ParkedSessions {
  private static final Map<String, ParkedSessions> BY_URL = new ConcurrentHashMap<>();

  /** By the properties of their logins. */
  private final Map<Properties, Deque<Connection>> parked = new HashMap<>();

  private final List<LentSession> lent = new ArrayList<>();
  private final String url;

  static {
    try {
      // The first driver that takes a URL gets it.
      Driver.deregister();
      DriverManager.registerDriver(new Lender());
      Driver.register();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
  }

  private static final class Lender extends Driver {
    @Override
    public Connection connect(String url, Properties properties) throws SQLException {
      // The product closes its own sockets when it is done, which would end the session.
      ParkedSessions sessions =
          BY_URL.get(url.replaceFirst("&socketFactory=[^&]*&socketFactoryArg=[^&]*$", ""));
      return sessions == null ? null : sessions.lend(properties);
    }
  }

  private ParkedSessions(String url) {
    this.url = url;
  }

  static void begin(Db database) {
    BY_URL.put(database.url(), new ParkedSessions(database.url()));
  }

  /** Ends the sessions that a test has left open. */
  static void recall(Db database) {
    ParkedSessions sessions = BY_URL.get(database.url());
    if (sessions != null) {
      sessions.takeLent().forEach(LentSession::giveBack);
    }
  }

  /** From now on, each login gets a new session, and each session ends when it is closed. */
  static void end(Db database) {
    ParkedSessions sessions = BY_URL.remove(database.url());
    if (sessions != null) {
      sessions.closeParked();
    }
  }

  static boolean serve(Db database) {
    return BY_URL.containsKey(database.url());
  }

  private Connection lend(Properties properties) throws SQLException {
    Connection session = takeParked(properties);
    // A test may have ended a parked session.
    while (session != null && !LentSession.wakes(session, properties)) {
      IOUtils.closeQuietly(session);
      session = takeParked(properties);
    }
    LentSession loan =
        new LentSession(
            session == null ? new Driver().connect(url, properties) : session,
            returned -> park(properties, returned));
    synchronized (this) {
      lent.add(loan);
    }
    return loan.connection();
  }

  private synchronized Connection takeParked(Properties properties) {
    return parkedWith(properties).poll();
  }

  private synchronized void park(Properties properties, Connection session) {
    parkedWith(properties).push(session);
    if (!equals(BY_URL.get(url))) {
      closeParked();
    }
  }

  private Deque<Connection> parkedWith(Properties properties) {
    return parked.computeIfAbsent(properties, any -> new ArrayDeque<>());
  }

  private synchronized List<LentSession> takeLent() {
    List<LentSession> all = List.copyOf(lent);
    lent.clear();
    return all;
  }

  private synchronized void closeParked() {
    parked.values().forEach(IOUtils::closeAllQuietly);
    parked.clear();
  }
}
