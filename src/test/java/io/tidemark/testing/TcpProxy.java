package io.tidemark.testing;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.Closeable;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.flink.util.IOUtils;

/**
 * A network that fails on request, in front of a PostgreSQL server on loopback. Give {@link #url}
 * to {@link TestPipeline#connectThrough}. Closing it fails the test if a fault that was set at a
 * statement has not happened.
 */
public final class TcpProxy implements AutoCloseable {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  /** Its length, and PostgreSQL's code for it. */
  private static final long SSL_REQUEST = (8L << 32) | 80877103;

  private final ServerSocket listener;
  private final String targetUrl;
  private final int targetPort;
  private final boolean tls;
  private final Set<Link> links = ConcurrentHashMap.newKeySet();
  private final AtomicReference<Trap> trap = new AtomicReference<>();
  private final List<Trap> allTraps = new CopyOnWriteArrayList<>();
  private final AtomicLong bytesUntilHang = new AtomicLong(Long.MAX_VALUE);
  private volatile boolean hanging;

  private enum Fault {
    CUT,
    HANG,
    FREEZE,
    LOSE_COMMIT_REPLY
  }

  private record Trap(StatementName statement, Fault fault, CompletableFuture<Boolean> sprung) {}

  public TcpProxy(Db target) {
    this(target, false);
  }

  /** The client speaks TLS, which ends at the proxy. */
  public static TcpProxy withTls(Db target) {
    return new TcpProxy(target, true);
  }

  private TcpProxy(Db target, boolean tls) {
    this.tls = tls;
    targetUrl = target.url();
    targetPort = URI.create(targetUrl.substring("jdbc:".length())).getPort();
    try {
      listener = new ServerSocket(0, 50, LOOPBACK);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    spawn(this::accept);
  }

  /** With it the driver sends each statement's text every time, so that the proxy can see it. */
  public String url() {
    return targetUrl.replaceFirst(":" + targetPort, ":" + listener.getLocalPort())
        + (targetUrl.contains("?") ? "&" : "?")
        + "prepareThreshold=0&sslmode="
        + (tls ? "require" : "disable");
  }

  /** How many connections the client has not closed. */
  public int connections() {
    return links.size();
  }

  /** Closes every open connection. New ones work. */
  public void cut() {
    links.forEach(Link::close);
  }

  /** Swallows all traffic, of new connections too. A connection that lost any stays silent. */
  public void hang() {
    hanging = true;
  }

  /** Hangs once the server has sent so many more bytes, such as in the middle of a result. */
  public void hangAfterReplying(long bytes) {
    bytesUntilHang.set(bytes);
  }

  public void resume() {
    bytesUntilHang.set(Long.MAX_VALUE);
    hanging = false;
  }

  /** Once, closes a connection instead of passing on the statement. */
  public CompletableFuture<Boolean> cutAt(StatementName statement) {
    return set(statement, Fault.CUT);
  }

  /** Once, passes on the statement, and nothing more on that connection. */
  public CompletableFuture<Boolean> hangAt(StatementName statement) {
    return set(statement, Fault.HANG);
  }

  /** Once, stops reading from a connection at the statement, so writes block. */
  public CompletableFuture<Boolean> freezeAt(StatementName statement) {
    return set(statement, Fault.FREEZE);
  }

  /** Once, lets a transaction that holds the statement commit, and cuts it off from the reply. */
  public CompletableFuture<Boolean> loseCommitReplyAfter(StatementName statement) {
    return set(statement, Fault.LOSE_COMMIT_REPLY);
  }

  /** The future is done when the fault has happened. */
  private CompletableFuture<Boolean> set(StatementName statement, Fault fault) {
    Trap next = new Trap(statement, fault, new CompletableFuture<>());
    allTraps.add(next);
    trap.set(next);
    return next.sprung();
  }

  private void accept() {
    while (!listener.isClosed()) {
      Socket client = null;
      try {
        client = listener.accept();
        Link link = new Link(tls ? secure(client) : client, new Socket(LOOPBACK, targetPort));
        links.add(link);
        spawn(link::passRequests);
        spawn(link::passReplies);
      } catch (IOException e) {
        // The server is down, or the proxy has been closed.
        IOUtils.closeQuietly(client);
      }
    }
  }

  private static Socket secure(Socket client) throws IOException {
    DataInputStream request = new DataInputStream(client.getInputStream());
    if (request.readLong() != SSL_REQUEST) {
      throw new IOException("Not a request for TLS");
    }
    client.getOutputStream().write('S');
    return LoopbackTls.accept(client, "TLSv1.3");
  }

  private static void spawn(Runnable work) {
    Thread thread = new Thread(work, "tcp-proxy");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(listener);
    cut();
    // A client can see a cut a moment before the proxy's thread has recorded it.
    for (Trap each : allTraps) {
      assertThat(each.sprung())
          .as("the fault %s at %s", each.fault(), each.statement())
          .succeedsWithin(Duration.ofSeconds(2));
    }
  }

  private final class Link implements Closeable {
    private final Socket client;
    private final Socket server;
    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
    private volatile boolean silent;
    private volatile Trap awaitingCommit;
    private volatile boolean committing;

    Link(Socket client, Socket server) throws IOException {
      this.client = client;
      this.server = server;
      client.setTcpNoDelay(true);
      server.setTcpNoDelay(true);
    }

    void passRequests() {
      byte[] buffer = new byte[1 << 16];
      try (Link link = this) {
        for (int size; (size = link.client.getInputStream().read(buffer)) >= 0; ) {
          if (!isSilent()) {
            springTrap(new String(buffer, 0, size, ISO_8859_1));
            server.getOutputStream().write(buffer, 0, size);
          }
        }
      } catch (IOException e) {
        close();
      }
    }

    private void springTrap(String request) {
      Trap set = trap.get();
      if (set != null
          && request.contains(set.statement().comment())
          && trap.compareAndSet(set, null)) {
        switch (set.fault()) {
          case CUT -> close();
          case HANG -> silent = true;
          case FREEZE -> {
            set.sprung().complete(true);
            closed.join();
          }
          case LOSE_COMMIT_REPLY -> awaitingCommit = set;
        }
        if (awaitingCommit == null) {
          set.sprung().complete(true);
        }
      }
      committing = awaitingCommit != null && request.contains("COMMIT\0");
    }

    void passReplies() {
      byte[] buffer = new byte[1 << 16];
      try {
        for (int size; (size = server.getInputStream().read(buffer)) >= 0; ) {
          if (committing) {
            close();
            awaitingCommit.sprung().complete(true);
          } else if (!isSilent()) {
            client.getOutputStream().write(buffer, 0, size);
            if (bytesUntilHang.addAndGet(-size) < 0) {
              hang();
            }
          }
        }
      } catch (IOException e) {
        IOUtils.closeQuietly(server);
      }
      // A dead network does not even tell the client that the server has gone.
      if (!isSilent()) {
        close();
      }
    }

    private boolean isSilent() {
      if (hanging) {
        silent = true;
      }
      return silent;
    }

    @Override
    public void close() {
      links.remove(this);
      IOUtils.closeAllQuietly(client, server);
      closed.complete(true);
    }
  }
}
