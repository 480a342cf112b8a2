package io.tidemark.jdbc;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import javax.net.SocketFactory;

/** A factory that a user names in a URL. */
public class OwnSockets extends SocketFactory {
  /** The arguments of the factories that have made a socket. */
  static final Set<String> USED = ConcurrentHashMap.newKeySet();

  private final String argument;

  public OwnSockets(String argument) {
    this.argument = argument;
  }

  @Override
  public Socket createSocket() throws IOException {
    USED.add(argument);
    return new Socket();
  }

  @Override
  public Socket createSocket(String host, int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress from, int fromPort) {
    throw new UnsupportedOperationException();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress from, int fromPort) {
    throw new UnsupportedOperationException();
  }
}
