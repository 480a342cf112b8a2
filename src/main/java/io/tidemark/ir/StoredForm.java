package io.tidemark.ir;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.node.ObjectNode;

/**
 * A {@link FactDefinition} as the JSON of {@code tidemark.Fact}. The components of its records are
 * the JSON's names. To change one, raise the version and read the older form here.
 */
public final class StoredForm {
  private static final int VERSION = 3;

  private static final ObjectMapper JSON =
      new ObjectMapper().enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS);

  private record Versioned(int version, FactDefinition fact) {}

  private StoredForm() {}

  public static String write(FactDefinition fact) {
    return JSON.<ObjectNode>valueToTree(new Versioned(VERSION, fact)).toString();
  }

  /**
   * Reads any form up to the present one. A warehouse in a later format is refused before this is
   * called.
   */
  public static FactDefinition read(String json) throws JsonProcessingException {
    JsonNode tree = JSON.readTree(json);
    return tree.has("version")
        ? JSON.treeToValue(tree, Versioned.class).fact()
        : JSON.treeToValue(tree, UnversionedForm.class).definition();
  }
}
