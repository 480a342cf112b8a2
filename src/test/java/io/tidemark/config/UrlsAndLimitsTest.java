package io.tidemark.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import io.tidemark.sql.Obstacles;
import io.tidemark.sql.Parser;
import io.tidemark.sql.Session;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Properties;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UrlsAndLimitsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:sqlserver://oltp",
        "jdbc:sqlserver://oltp\\SALES:1433;databaseName=Secret;",
        "jdbc:sqlserver://;serverName=3ffe:8311::1;portNumber=1433",
        "jdbc:sqlserver://top-secret:1433;applicationName={a;b=c}",
        "jdbc:sqlserver://h;authentication=ActiveDirectoryPassword;user=a@b.example",
        "jdbc:postgresql://token:5432,[::1]:5433/sales?options=-c%20a=b",
        "jdbc:postgresql://dw/",
        "jdbc:postgresql:sales"
      })
  void whatTheDriversReadIsAccepted(String url) throws IOException {
    assertThat(Samples.read(folder, Samples.edit("3", "url: " + url)).source().url())
        .isEqualTo(url);
  }

  @ParameterizedTest
  @CsvSource({
    "ActiveDirectoryManagedIdentity, SA_PASSWORD, SqlPassword",
    "activedirectorydefault;, SA_PASSWORD, SqlPassword",
    "ActiveDirectoryManagedIdentity, , ActiveDirectoryManagedIdentity",
    "ActiveDirectoryPassword, SA_PASSWORD, ActiveDirectoryPassword",
    "ActiveDirectoryServicePrincipal, SA_PASSWORD, ActiveDirectoryServicePrincipal"
  })
  void anotherLoginKeepsTheUrlsModeUnlessThatCannotTakeItsPassword(
      String mode, String variable, String expected) throws SQLException {
    Endpoint own =
        new Endpoint("source", "jdbc:sqlserver://h;authentication=" + mode, null, null, null);

    Endpoint admin = own.as("sa", variable, null);

    assertThat(admin.dialect().settings(admin.url(), new Properties()))
        .containsEntry("authentication", expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:sqlserver:host:1433;databaseName=Shop",
        "jdbc:sqlserver://host:1433/Shop",
        "jdbc:sqlserver://host/Shop",
        "jdbc:sqlserver://host,1433;databaseName=Shop",
        "jdbc:sqlserver://tcp:host;databaseName=Shop",
        "jdbc:sqlserver://host?databaseName=Shop",
        "jdbc:sqlserver://host:99999",
        "jdbc:sqlserver://host;Shop;encrypt=true",
        "jdbc:postgresql:host:5432/shop",
        "jdbc:postgresql://host:5432",
        "jdbc:postgresql://host:0/shop",
        "jdbc:postgresql://host:5432;databaseName=shop"
      })
  void aMisshapenUrlGetsTheRightForm(String url) {
    assertThat(refusal(Samples.edit("3", "url: " + url)))
        .contains(
            "line 3",
            url.contains("sqlserver")
                ? "jdbc:sqlserver://host:1433;databaseName=Sales"
                : "jdbc:postgresql://host:5432/sales");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "jdbc:sqlserver://h;password:S3CRET",
        "jdbc:sqlserver://h;password%3DS3CRET",
        "jdbc:sqlserver://h;db_password=S3CRET",
        "jdbc:sqlserver://h;user=me password:S3CRET",
        "jdbc:sqlserver://h:1433 password:S3CRET",
        "jdbc:sqlserver://h;S3CRET;encrypt=true",
        "jdbc:postgresql://h/d?password:S3CRET",
        "jdbc:postgresql://h/d?user=me%26password%3dS3CRET",
        "jdbc:postgresql://h/d?password%253DS3CRET",
        "jdbc:postgresql://h/d?password S3CRET",
        "jdbc:postgresql://h/d?pass=S3CRET",
        "jdbc:postgresql://me:S3CRET%40h/d"
      })
  void aMistypedSecretIsRefusedAndNotShown(String url) {
    assertThat(refusal(Samples.edit("3", "url: " + url))).doesNotContain("S3CRET");
  }

  @Test
  void aHugeUrlIsRefusedUnread() {
    assertThat(refusal(Samples.edit("3", "url: jdbc:sqlserver:" + "/".repeat(40_000))))
        .contains("more than 2000 characters");
  }

  @Test
  void aliasesCannotMultiplyTheFile() {
    String aliases =
        IntStream.range(0, 100).mapToObj(i -> "¶- M" + i + ": *big").collect(Collectors.joining());

    assertThat(refusal(Samples.edit("14", "- M: &big " + "Qty + ".repeat(33_000) + "1" + aliases)))
        .contains("aliases written out");
    assertThat(refusal(Samples.edit("12", "dimensions: &self [*self]")))
        .contains("aliases written out");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"ISDATE(Note) = 1", "try_parse(Note AS date) IS NULL", "PARSE(N AS int) = 1"})
  void parsingByLanguagePointsToWhatIsAllowed(String condition) {
    assertThat(refusal(Samples.edit("11", "where: " + condition)))
        .contains("TRY_CONVERT(date, Shipped, 23)")
        .doesNotContain("Did you mean");
    assertThat(
            Obstacles.inEntry(
                Parser.expression("TRY_CONVERT(date, Shipped, 23)"), Session.UNSTATED))
        .isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "fact.Sales_AsOfAudit",
        "FACT.sales_asofaudit",
        "fact.SALES_CURRENT",
        "fact.Sales_asOf",
        "fact.[Sales_AsOf ]"
      })
  void aFactCannotTakeTheNameOfAnothersViewWhicheverComesFirst(String name) {
    String other = "- {table: \"" + name + "\", from: dbo.Lines, measures: [Qty]}";

    assertThat(refusal(Samples.edit("9", other + "¶- table: fact.Sales")))
        .contains("is already the fact table on line 9");
    assertThat(refusal(Samples.GOOD.replace("tuning:", "  " + other + "\ntuning:")))
        .contains("is already a name that the fact on line 9 needs");
  }

  private String refusal(String text) {
    TidemarkException error =
        catchThrowableOfType(TidemarkException.class, () -> Samples.read(folder, text));
    assertThat(error).isNotNull().hasNoCause();
    assertThat(error.code()).isEqualTo(ErrorCode.BAD_PIPELINE);
    return error.getMessage();
  }
}
