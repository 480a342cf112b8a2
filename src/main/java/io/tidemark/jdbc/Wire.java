package io.tidemark.jdbc;

import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.SocketFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The TCP sockets under one connection. A driver closes its TLS socket first, which waits for any
 * thread that is blocked in it. Closing the socket underneath frees that thread at once.
 */
final class Wire {
  private static final Logger LOG = LoggerFactory.getLogger(Wire.class);

  /** A driver can hand its socket factory only text, so {@link WireFactory} looks the wire up. */
  private static final Map<String, Wire> OFFERED = new ConcurrentHashMap<>();

  private final String name = UUID.randomUUID().toString();
  private final List<Socket> sockets = new ArrayList<>();
  private volatile @Nullable SocketFactory usersFactory;
  private boolean cut;

  /** Returns the name under which a driver finds it, until {@link #withdraw}. */
  String offer(@Nullable SocketFactory usersFactory) {
    this.usersFactory = usersFactory;
    OFFERED.put(name, this);
    return name;
  }

  void withdraw() {
    OFFERED.remove(name);
  }

  static Wire named(String name) {
    return Objects.requireNonNull(OFFERED.get(name), "No login is under way");
  }

  Socket newSocket() throws IOException {
    SocketFactory factory = usersFactory;
    Socket socket = factory == null ? TimedSocket.create() : factory.createSocket();
    synchronized (this) {
      if (!cut) {
        sockets.removeIf(Socket::isClosed);
        sockets.add(socket);
        return socket;
      }
    }
    socket.close();
    // After an IOException, SQL Server's driver would go on trying until its login timeout.
    throw new CancellationException("The connection was closed");
  }

  synchronized void cut() {
    cut = true;
    for (Socket socket : sockets) {
      try {
        socket.close();
      } catch (IOException e) {
        LOG.debug("A socket did not close cleanly", e);
      }
    }
  }
}
