package io.tidemark.enable;

import io.tidemark.cdc.Platform;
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
    boolean partitionSwitch) {}
