package io.tidemark.draft;

import io.tidemark.model.SqlType;
import io.tidemark.model.SqlType.Family;
import io.tidemark.source.cdc.DeclaredKeys;
import io.tidemark.source.cdc.SourceColumn;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What a column is likely to be in a fact. Types and declared keys decide, and then names, since
 * many databases declare no foreign keys. A wrong guess costs the user one line's edit.
 */
enum Role {
  KEY,
  DATE,
  NUMBER,
  FLOAT,
  /** Anything else that can be grouped by, such as text or the row's own key. */
  ATTRIBUTE,
  /** Its type can be neither grouped by nor summed. */
  NONE;

  private static final Pattern KEY_NAME = Pattern.compile("(?i)(id|key)$");

  /** Words that only end like a key's name. SpaID and Spa_id are keys. */
  private static final Pattern ONLY_ENDS_SO =
      Pattern.compile("(?i)(paid|valid|void|(?<![a-z])bid|liquid|guid|uuid)$(?<!(?-i:[a-z]I[Dd]))");

  private static final Pattern CODE_NAME =
      Pattern.compile("(?i)(id|key|code|number|no|status|type|year|month|version)$");
  private static final Pattern EDIT_NAME =
      Pattern.compile("(?i)modified|updated|edited|lastupdate|^valid_?(from|to)$");

  static Role of(SourceColumn column, DeclaredKeys keys) {
    SqlType type = SqlType.named(column.type().equals("numeric") ? "decimal" : column.type());
    if (type.is(Family.FLOAT)) {
      return FLOAT;
    } else if (type.valueType().isEmpty()) {
      return NONE;
    } else if (type.is(Family.MOMENT)) {
      return DATE;
    } else if (keys.isForeign(column)) {
      return KEY;
    }
    List<Integer> primary = keys.primary();
    if (primary.contains(column.id())) {
      // The key's last column numbers the rows, so grouping by it would sum nothing.
      return primary.indexOf(column.id()) == primary.size() - 1 ? ATTRIBUTE : KEY;
    }
    boolean whole = column.scale() == 0;
    if (whole && isNamed(column, KEY_NAME) && !column.name().equalsIgnoreCase("id")) {
      return KEY;
    }
    return type.number() && !(whole && isNamed(column, CODE_NAME)) ? NUMBER : ATTRIBUTE;
  }

  /** Whether it says when or by whom the row was last edited, so that each edit would move it. */
  static boolean notesEdits(SourceColumn column) {
    return EDIT_NAME.matcher(column.name()).find();
  }

  private static boolean isNamed(SourceColumn column, Pattern ending) {
    return ending.matcher(column.name()).find() && !ONLY_ENDS_SO.matcher(column.name()).find();
  }
}
