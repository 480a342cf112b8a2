package io.tidemark.distribution;

import com.azure.core.http.HttpClient;
import com.azure.core.util.serializer.JacksonAdapter;
import com.azure.core.util.serializer.SerializerEncoding;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.util.Map;

/**
 * Runs in a JVM that has only what is shipped. It makes no credential and no request, since either
 * could lead to an identity service.
 */
final class EntraProbe {
  private EntraProbe() {}

  /** Takes a file of class names. */
  public static void main(String[] args) throws IOException, ClassNotFoundException {
    for (String name : Files.readAllLines(Path.of(args[0]))) {
      try {
        // Listing its methods makes the JVM link and verify a class, without running any of it.
        int unused =
            Class.forName(name, false, EntraProbe.class.getClassLoader())
                .getDeclaredMethods()
                .length;
      } catch (LinkageError e) {
        System.out.println(name + ": " + e);
      }
    }
    System.out.println(HttpClient.createDefault().getClass().getSimpleName());
    // Picks a transport and a TLS provider, which must do without native code.
    reactor.netty.http.client.HttpClient.create().secure().warmup().block();
    System.out.println(
        JacksonAdapter.createDefaultSerializerAdapter()
            .serialize(
                Map.of("at", OffsetDateTime.parse("2024-03-01T10:00:00Z")),
                SerializerEncoding.JSON));
  }
}
