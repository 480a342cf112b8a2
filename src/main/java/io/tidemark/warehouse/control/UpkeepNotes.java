package io.tidemark.warehouse.control;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tidemark.protocol.VerifyTry;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What upkeep has not been able to finish, as JSON in the column {@code Error}.
 *
 * @param waitingSince when a job first found that no comparison has ever been made
 * @param onSecondary whether the job reads a replica on which it cannot verify
 */
public record UpkeepNotes(
    @Nullable VerifyTry lastTry,
    boolean onSecondary,
    @Nullable String compactError,
    @Nullable Instant waitingSince) {
  public static final UpkeepNotes NONE = new UpkeepNotes(null, false, null, null);
  private static final ObjectMapper JSON = new ObjectMapper();

  public UpkeepNotes withTry(@Nullable VerifyTry tried) {
    return new UpkeepNotes(tried, onSecondary, compactError, waitingSince);
  }

  public UpkeepNotes withSecondary(boolean secondary) {
    return new UpkeepNotes(lastTry, secondary, compactError, waitingSince);
  }

  public UpkeepNotes withCompactError(@Nullable String error) {
    return new UpkeepNotes(lastTry, onSecondary, error, waitingSince);
  }

  public UpkeepNotes withWaitingSince(@Nullable Instant time) {
    return new UpkeepNotes(lastTry, onSecondary, compactError, time);
  }

  static UpkeepNotes parse(@Nullable String stored) {
    if (stored == null) {
      return NONE;
    }
    JsonNode notes;
    try {
      notes = JSON.readTree(stored);
    } catch (JsonProcessingException e) {
      // An earlier release stored a failure here as plain text. It is old, so it is ignored.
      return NONE;
    }
    JsonNode tried = notes.path("verify");
    return new UpkeepNotes(
        tried.isObject()
            ? new VerifyTry(
                tried.path("run").asLong(),
                Instant.parse(tried.path("time").asText()),
                tried.path("count").asInt(),
                tried.path("error").textValue())
            : null,
        notes.path("secondary").asBoolean(),
        notes.path("compact").textValue(),
        notes.has("waiting") ? Instant.parse(notes.get("waiting").asText()) : null);
  }

  @Nullable String stored() {
    if (equals(NONE)) {
      return null;
    }
    ObjectNode notes =
        JSON.createObjectNode().put("secondary", onSecondary).put("compact", compactError);
    if (waitingSince != null) {
      notes.put("waiting", waitingSince.toString());
    }
    if (lastTry != null) {
      notes
          .putObject("verify")
          .put("run", lastTry.run())
          .put("time", lastTry.time().toString())
          .put("count", lastTry.count())
          .put("error", lastTry.error());
    }
    return notes.toString();
  }
}
