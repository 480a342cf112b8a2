package io.tidemark.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** The sockets on which a process and its descendants wait for others, from Linux's /proc. */
public final class ListeningSockets {
  private static final String TCP_LISTENS = "0A";
  private static final String UDP_HAS_NO_PEER = "07";
  private static final String UNIX_ACCEPTS = "00010000";

  /** Such as {@code tcp}, and the kernel's spelling of its address. */
  public record Listener(String kind, String address) {
    /** Java's sockets are IPv6 ones, with 127.0.0.1 mapped into them. */
    public boolean isLoopbackTcp() {
      return kind.startsWith("tcp") && address.matches("(0{16}FFFF0000)?0100007F:.*");
    }

    public int port() {
      return Integer.parseInt(address.replaceFirst(".*:", ""), 16);
    }
  }

  private ListeningSockets() {}

  public static List<Listener> of(Process process) throws IOException {
    Set<String> open = new HashSet<>();
    Stream.concat(Stream.of(process.toHandle()), process.descendants())
        .forEach(each -> addOpenFiles(each, open));
    List<Listener> listeners = new ArrayList<>();
    for (String kind : List.of("tcp", "tcp6", "udp", "udp6")) {
      for (String[] row : table(kind)) {
        if (row[3].equals(kind.startsWith("tcp") ? TCP_LISTENS : UDP_HAS_NO_PEER)
            && open.contains("socket:[" + row[9] + "]")) {
          listeners.add(new Listener(kind, row[1]));
        }
      }
    }
    for (String[] row : table("unix")) {
      if (row[3].equals(UNIX_ACCEPTS) && open.contains("socket:[" + row[6] + "]")) {
        listeners.add(new Listener("unix", row[row.length - 1]));
      }
    }
    return listeners;
  }

  private static List<String[]> table(String kind) throws IOException {
    Path file = Path.of("/proc/net", kind);
    // A kernel may lack IPv6.
    return Files.exists(file)
        ? Files.readAllLines(file).stream().skip(1).map(line -> line.strip().split(" +")).toList()
        : List.of();
  }

  private static void addOpenFiles(ProcessHandle process, Set<String> open) {
    try (Stream<Path> descriptors = Files.list(Path.of("/proc/" + process.pid() + "/fd"))) {
      for (Path descriptor : descriptors.toList()) {
        try {
          open.add(Files.readSymbolicLink(descriptor).toString());
        } catch (NoSuchFileException closed) {
          // What has been closed meanwhile does not listen.
        }
      }
    } catch (IOException | UncheckedIOException e) {
      // A server's child for one connection can end at any moment.
      if (process.info().command().isPresent()) {
        throw new IllegalStateException("Cannot list the files of process " + process.pid(), e);
      }
    }
  }
}
