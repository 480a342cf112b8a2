package io.tidemark.enable;

import io.tidemark.source.cdc.Platform;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * What the script sets up besides CDC on the tables.
 *
 * @param role the role that gates CDC's change functions and holds the pipeline's rights
 * @param login the pipeline's, which joins the role; null if it is not known
 * @param retention in whole minutes; null leaves it as it is
 * @param pollingInterval in whole seconds; null leaves it as it is
 * @param marker whether to create the marker table, in place of the right to read the log's end
 * @param authors whether to add the triggers that note who makes each transaction, and why
 * @param partitionSwitch whether new capture instances allow partition switching, which CDC does
 *     not record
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

  /** The role to use if the login is not known. Earlier releases used it for every login. */
  static final String SHARED_ROLE = "tidemark_reader";

  /** A role for each login, so that none gets the tables of another's pipeline. */
  public static String roleFor(@Nullable String login) {
    // A role's name cannot have the backslash of a Windows login.
    return login == null ? SHARED_ROLE : SHARED_ROLE + "_" + login.replace('\\', '_');
  }
}
