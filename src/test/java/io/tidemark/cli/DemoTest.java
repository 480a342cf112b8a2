package io.tidemark.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Cli;
import io.tidemark.testing.TestLogin;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** DistributionIT runs the demo undisturbed, to a match. */
@Timeout(300)
class DemoTest {
  @Test
  void showsASaleAndFailsIfOneFactIsACentOff() {
    Cli demo =
        demo(
            shown -> {
              assertOnlyShows(find("web UI +(\\S+)", shown));
              TestLogin.ownerOf(Path.of(find("PGPASSFILE=(\\S+) psql", shown)), "warehouse")
                  .execute(
                      "UPDATE fact.SalesDetail SET Revenue = Revenue + 0.01"
                          + " WHERE ctid = (SELECT ctid FROM fact.SalesDetail LIMIT 1)");
            });

    assertThat(demo.exitsWith(1).out())
        .containsPattern("INSERT 2 items for 199.98 +\\d+ +1 +\\+2 +\\+199.98")
        .containsPattern("Parts +product 40 +[\\d,.]+")
        .containsPattern("Parts +now\\R.* Clothing +until \\d\\d:")
        .containsPattern("Mark 0X[0-9A-F]{20} +Lag \\d")
        .containsPattern("Source and facts differ for 1 of 2,\\d{3} keys")
        .containsPattern("salesperson \\d, product \\d+, .*: source .*, facts ");
  }

  /** The requests are empty, so an endpoint that exists would answer 400, or act. */
  private static void assertOnlyShows(String webUi) {
    assertThat(get(webUi + "/")).contains("Apache Flink");
    String job = "/jobs/" + find("([0-9a-f]{32})", get(webUi + "/jobs"));
    for (String request :
        List.of(
            "POST /jobs",
            "POST /v1/jobs",
            "POST /jars/upload",
            "POST " + job + "/savepoints",
            "POST " + job + "/stop",
            "POST " + job + "/coordinators/" + "0".repeat(32),
            "PATCH " + job,
            "GET " + job + "/yarn-cancel",
            "DELETE /cluster")) {
      String[] words = request.split(" ", -1);
      HttpRequest sent =
          HttpRequest.newBuilder(URI.create(webUi + words[1]))
              .version(HttpClient.Version.HTTP_1_1)
              .method(words[0], BodyPublishers.noBody())
              .build();
      assertThat(
              HttpClient.newHttpClient()
                  .sendAsync(sent, BodyHandlers.discarding())
                  .join()
                  .statusCode())
          .as(request)
          .isEqualTo(404);
    }
    assertThat(get(webUi + job)).contains("\"state\":\"RUNNING\"");
  }

  /** The demo stands still after its initial load, while the visitor uses what it has printed. */
  private static Cli demo(Consumer<String> visitor) {
    StringWriter err = new StringWriter();
    StringWriter out =
        new StringWriter() {
          private boolean visited;

          @Override
          public void flush() {
            if (!visited && toString().contains("The job has loaded them")) {
              visited = true;
              visitor.accept(toString());
            }
          }
        };
    int exitCode =
        Main.commandLine()
            .setOut(new PrintWriter(out, true))
            .setErr(new PrintWriter(err))
            .execute("demo", "--seconds", "1", "--web-ui");
    return new Cli(exitCode, out.toString(), err.toString());
  }

  private static String find(String pattern, String text) {
    Matcher matcher = Pattern.compile(pattern).matcher(text);
    assertThat(matcher.find()).as("%s in:%n%s", pattern, text).isTrue();
    return matcher.group(1);
  }

  private static String get(String url) {
    try (InputStream body = URI.create(url).toURL().openStream()) {
      return new String(body.readAllBytes(), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
