package io.tidemark.jdbc;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.SocketException;
import javax.net.SocketFactory;

/** Gives a driver the sockets of a {@link Wire}. It is public because drivers create it by name. */
public final class WireFactory extends SocketFactory {
  private final Wire wire;

  public WireFactory(String wireName) {
    this.wire = Wire.named(wireName);
  }

  /** False if a cluster's own copy of the driver is in use, which cannot see the job's classes. */
  static boolean isVisibleTo(Class<?> driver) {
    try {
      return Class.forName(WireFactory.class.getName(), false, driver.getClassLoader())
          .equals(WireFactory.class);
    } catch (ClassNotFoundException e) {
      return false;
    }
  }

  @Override
  public Socket createSocket() throws IOException {
    return wire.newSocket();
  }

  @Override
  public Socket createSocket(String host, int port) throws IOException {
    throw onlyUnconnected();
  }

  @Override
  public Socket createSocket(InetAddress host, int port) throws IOException {
    throw onlyUnconnected();
  }

  @Override
  public Socket createSocket(String host, int port, InetAddress from, int fromPort)
      throws IOException {
    throw onlyUnconnected();
  }

  @Override
  public Socket createSocket(InetAddress host, int port, InetAddress from, int fromPort)
      throws IOException {
    throw onlyUnconnected();
  }

  private static SocketException onlyUnconnected() {
    return new SocketException("A driver must connect its socket itself, with a timeout");
  }
}
