package io.tidemark.enable;

import io.tidemark.source.cdc.Platform;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the script sets up besides CDC on the tables.
 *
 * @param role gates the change functions and holds the pipeline's rights
 * @param login the pipeline's, which joins the role; null if it is not known
 * @param retention in whole minutes; null leaves it as it is
 * @param pollingInterval in whole seconds; null leaves it as it is
 * @param marker whether to create the marker table, in place of the right to read the log's end
 * @param authors whether to add the triggers that note who makes each transaction, and why
 * @param partitionSwitch whether new capture instances allow it, though they do not record it
 */
public record EnableOptions(
    Platform platform,
    String role,
    @Nullable String login,
    @Nullable Duration retention,
    @Nullable Duration pollingInterval,
    boolean marker,
    boolean authors,
    boolean partitionSwitch) {

  /** For a login that is not known. Earlier releases gave it to every login. */
  static final String SHARED_ROLE = "tidemark_reader";

  /** A role for each login, so that none gets the tables of another's pipeline. */
  public static String roleFor(@Nullable String login) {
    // A role's name cannot have the backslash of a Windows login.
    return login == null ? SHARED_ROLE : SHARED_ROLE + "_" + login.replace('\\', '_');
  }
}
