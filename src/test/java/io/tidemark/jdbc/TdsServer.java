package io.tidemark.jdbc;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;

import io.tidemark.config.Endpoint;
import io.tidemark.jdbc.Tds.Packet;
import io.tidemark.testing.LoopbackTls;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.util.IOUtils;

/**
 * Enough of a TDS server, on loopback and with TLS, for SQL Server's driver to log in and get
 * scripted replies. It runs no SQL: a request for which there is no script succeeds.
 */
final class TdsServer implements AutoCloseable {
  /** The first packet of each request, as text. */
  final List<String> requests = new CopyOnWriteArrayList<>();

  final List<String> applications = new CopyOnWriteArrayList<>();
  final AtomicInteger attentions = new AtomicInteger();

  private final Map<String, Reply> scripts = new ConcurrentHashMap<>();
  private final Queue<Reply> logins = new ConcurrentLinkedQueue<>();
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private final CompletableFuture<Boolean> closed = new CompletableFuture<>();
  private final Listener listener;
  private volatile Reply usualLogin = loggedIn();

  /** It is called when the first packet of a request has been read. */
  @FunctionalInterface
  interface Reply {
    void to(Session session) throws IOException;
  }

  TdsServer() {
    try {
      listener = new Listener();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    on("snapshot_isolation_state", number(1));
    spawn(this::accept);
  }

  /** It verifies the server's certificate. */
  Endpoint endpoint(String role, String moreSettings) {
    String url =
        "jdbc:sqlserver://127.0.0.1:%s;encrypt=true;hostNameInCertificate=localhost;trustStore=%s;trustStorePassword=%s%s"
            .formatted(port(), LoopbackTls.STORE, LoopbackTls.PASSWORD, moreSettings);
    return new Endpoint(role, url, "tidemark", null, null);
  }

  int port() {
    return listener.getLocalPort();
  }

  /** For every request that holds the text. */
  void on(String text, Reply reply) {
    scripts.put(text, reply);
  }

  void onEveryLogin(Reply reply) {
    usualLogin = reply;
  }

  /** For one login each. The driver tries a second time by itself, unless the password is wrong. */
  void onNextLogins(Reply... replies) {
    logins.addAll(List.of(replies));
  }

  static Reply loggedIn() {
    return session -> session.send(new Tds().loggedIn().done());
  }

  static Reply number(int value) {
    return session -> session.send(new Tds().intColumn().row(value).done());
  }

  static Reply error(int number, int severity, String message) {
    return session -> session.send(new Tds().error(number, severity, message).doneWithError());
  }

  static Reply routeTo(TdsServer other) {
    return session -> session.send(new Tds().loggedIn().routeTo("127.0.0.1", other.port()).done());
  }

  static Reply cut() {
    return session -> session.plain.close();
  }

  /** Neither reads nor writes again, as on a dead network. */
  Reply freeze() {
    return session -> closed.join();
  }

  /** A statement that runs until the client cancels it. */
  static Reply untilCancelled() {
    return session -> {
      session.finishReading();
      Packet attention = session.read();
      session.send(new Tds().doneWithError());
      session.acknowledge(attention);
    };
  }

  /** Rows without end, until the client cancels them. */
  static Reply endlessRows() {
    return session -> {
      session.finishReading();
      for (Tds rows = new Tds().intColumn(); !session.plain.hasInput(); rows = new Tds()) {
        for (int i = 0; i < 500; i++) {
          rows.row(i);
        }
        new Packet(Tds.REPLY, false, rows.bytes()).write(session.secure.getOutputStream());
      }
      session.send(new Tds().doneWithError());
    };
  }

  private void accept() {
    try {
      while (true) {
        HandshakeSocket socket = listener.accept();
        sockets.add(socket);
        spawn(() -> new Session(socket).serve());
      }
    } catch (IOException e) {
      close();
    }
  }

  private static void spawn(Runnable work) {
    Thread thread = new Thread(work, "tds-server");
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void close() {
    IOUtils.closeQuietly(listener);
    IOUtils.closeAllQuietly(sockets);
    closed.complete(true);
  }

  final class Session {
    private static final int APPLICATION_IN_LOGIN = 48;

    private final HandshakeSocket plain;
    private Socket secure;
    private boolean requestIsRead;

    private Session(HandshakeSocket plain) {
      this.plain = plain;
      this.secure = plain;
    }

    private void serve() {
      try (HandshakeSocket socket = plain) {
        socket.setTcpNoDelay(true);
        read();
        send(new Tds().prelogin());
        socket.shakingHands = true;
        secure = LoopbackTls.accept(socket, "TLSv1.2");
        socket.sendFlight();
        socket.shakingHands = false;
        logIn(read().body());
        while (true) {
          answer(read());
        }
      } catch (IOException e) {
        // The client has gone, or a script has cut it off.
        sockets.remove(plain);
      }
    }

    private void logIn(byte[] login) throws IOException {
      ByteBuffer fields =
          ByteBuffer.wrap(login).order(LITTLE_ENDIAN).position(APPLICATION_IN_LOGIN);
      int offset = fields.getShort();
      applications.add(new String(login, offset, 2 * fields.getShort(), UTF_16LE));
      Objects.requireNonNullElse(logins.poll(), usualLogin).to(this);
    }

    private void answer(Packet request) throws IOException {
      if (request.type() == Tds.ATTENTION) {
        acknowledge(request);
        return;
      }
      // The SQL is UTF-16 among binary fields, at an offset that may be odd.
      String text = new String(request.body(), ISO_8859_1).replace("\0", "");
      requests.add(text);
      scripts.entrySet().stream()
          .filter(script -> text.contains(script.getKey()))
          .map(Map.Entry::getValue)
          .findFirst()
          .orElse(session -> session.send(new Tds().done()))
          .to(this);
    }

    private void acknowledge(Packet attention) throws IOException {
      if (attention.type() != Tds.ATTENTION) {
        throw new IOException("A request came before the last was answered");
      }
      attentions.incrementAndGet();
      send(new Tds().doneForAttention());
    }

    private Packet read() throws IOException {
      Packet packet = Packet.read(secure.getInputStream());
      requestIsRead = packet.last();
      return packet;
    }

    private void finishReading() throws IOException {
      while (!requestIsRead) {
        read();
      }
    }

    void send(Tds reply) throws IOException {
      finishReading();
      new Packet(Tds.REPLY, true, reply.bytes()).write(secure.getOutputStream());
    }
  }

  private static final class Listener extends ServerSocket {
    Listener() throws IOException {
      super(0, 50, InetAddress.getLoopbackAddress());
    }

    @Override
    public HandshakeSocket accept() throws IOException {
      HandshakeSocket socket = new HandshakeSocket();
      implAccept(socket);
      return socket;
    }
  }

  /** The TLS handshake travels inside TDS packets. After it, TDS travels inside TLS. */
  private static final class HandshakeSocket extends Socket {
    private final ByteArrayOutputStream flight = new ByteArrayOutputStream();
    private boolean shakingHands;
    private InputStream unpacked = InputStream.nullInputStream();

    /** The driver takes one message in reply to each of its own. */
    void sendFlight() throws IOException {
      if (flight.size() > 0) {
        new Packet(Tds.PRELOGIN, true, flight.toByteArray()).write(super.getOutputStream());
        flight.reset();
      }
    }

    boolean hasInput() throws IOException {
      return super.getInputStream().available() > 0;
    }

    @Override
    public InputStream getInputStream() throws IOException {
      InputStream raw = super.getInputStream();
      return new InputStream() {
        @Override
        public int read() throws IOException {
          return source().read();
        }

        @Override
        public int read(byte[] bytes, int offset, int length) throws IOException {
          return source().read(bytes, offset, length);
        }

        private InputStream source() throws IOException {
          if (shakingHands && unpacked.available() == 0) {
            sendFlight();
            unpacked = new ByteArrayInputStream(Packet.read(raw).body());
          }
          return shakingHands ? unpacked : raw;
        }
      };
    }

    @Override
    public OutputStream getOutputStream() throws IOException {
      OutputStream raw = super.getOutputStream();
      return new OutputStream() {
        @Override
        public void write(int oneByte) throws IOException {
          write(new byte[] {(byte) oneByte}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
          if (shakingHands) {
            flight.write(bytes, offset, length);
          } else {
            raw.write(bytes, offset, length);
          }
        }
      };
    }
  }
}
