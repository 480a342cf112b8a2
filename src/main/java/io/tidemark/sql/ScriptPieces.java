package io.tidemark.sql;

import static io.tidemark.sql.SqlFunctions.words;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts a script into its statements, which in T-SQL need nothing between them. */
final class ScriptPieces {
  private static final Set<String> STARTS =
      words(
          """
          ALTER BEGIN BULK CHECKPOINT COMMIT CREATE DBCC DECLARE DELETE DENY DROP ELSE END EXEC EXECUTE
          GRANT IF INSERT MERGE PRINT RAISERROR RETURN REVOKE ROLLBACK SELECT SET THROW TRUNCATE UPDATE
          USE WAITFOR WHILE
          """);

  /** The definition of such an object runs to the end of its batch. */
  private static final Set<String> MODULES = words("FUNCTION PROC PROCEDURE TRIGGER VIEW");

  private static final Set<String> BEFORE_SELECT = words("ALL EXCEPT FOR INTERSECT UNION");
  private static final Pattern GO_LINE =
      Pattern.compile("(?i)GO(\\h+\\d+)?\\h*;?\\h*(--.*)?$", Pattern.MULTILINE);

  private final String script;
  private final List<SqlToken> all;

  /** The tokens of one statement, or of the head of an IF or a block. */
  record Piece(List<SqlToken> tokens) {
    int start() {
      return tokens.get(0).at();
    }

    int end() {
      SqlToken last = tokens.get(tokens.size() - 1);
      return last.at() + last.text().length();
    }

    /** The token at this place in upper case, or an empty text beyond the end. */
    String word(int place) {
      return place < tokens.size() ? tokens.get(place).upper() : "";
    }
  }

  private ScriptPieces(String script) {
    this.script = script;
    this.all = SqlToken.split(script);
  }

  static List<Piece> of(String script) {
    ScriptPieces cutter = new ScriptPieces(script);
    return cutter.batches().stream().flatMap(batch -> statements(batch).stream()).toList();
  }

  private List<List<SqlToken>> batches() {
    List<List<SqlToken>> batches = new ArrayList<>();
    int first = 0;
    for (int i = 0; i < all.size(); i++) {
      int at = all.get(i).at();
      Matcher go = GO_LINE.matcher(script).region(at, script.length());
      if (all.get(i).is("GO") && startsLine(at) && go.lookingAt()) {
        if (go.group(1) != null) {
          throw new Refused(at, "GO with a count is not supported. Repeat the batch.");
        }
        batches.add(all.subList(first, i));
        first = i + 1;
      }
    }
    batches.add(all.subList(first, all.size()));
    return batches;
  }

  private boolean startsLine(int at) {
    return script.substring(script.lastIndexOf('\n', at) + 1, at).isBlank();
  }

  private static List<Piece> statements(List<SqlToken> batch) {
    List<Piece> pieces = new ArrayList<>();
    int first = 0;
    int depth = 0;
    for (int i = 0; i < batch.size(); i++) {
      SqlToken token = batch.get(i);
      boolean keyword = i == 0 || !(batch.get(i - 1).is("@") || batch.get(i - 1).is("."));
      if (i == first && isModule(new Piece(batch.subList(first, batch.size())))) {
        break;
      } else if (token.is("(") || (keyword && token.is("CASE"))) {
        depth++;
      } else if (depth > 0) {
        depth -= token.is(")") || (keyword && token.is("END")) ? 1 : 0;
      } else if (token.is(";")) {
        pieces.add(new Piece(batch.subList(first, i)));
        first = i + 1;
      } else if (i > first
          && keyword
          && token.isAny(STARTS)
          && !goesOn(
              new Piece(batch.subList(first, i)), new Piece(batch.subList(i, batch.size())))) {
        pieces.add(new Piece(batch.subList(first, i)));
        first = i;
        i--;
      }
    }
    pieces.add(new Piece(batch.subList(first, batch.size())));
    pieces.removeIf(piece -> piece.tokens().isEmpty());
    return pieces;
  }

  private static boolean isModule(Piece piece) {
    return piece.word(0).matches("CREATE|ALTER")
        && MODULES.contains(piece.word(piece.word(1).equals("OR") ? 3 : 1));
  }

  /** Whether a keyword that could start a statement belongs to the one before it. */
  private static boolean goesOn(Piece before, Piece rest) {
    String head = before.word(0);
    String last = before.word(before.tokens().size() - 1);
    if (head.equals("MERGE") || head.equals("WITH")) {
      return true;
    } else if (head.matches("GRANT|DENY|REVOKE")) {
      return last.equals("WITH") || (!has(before, "TO") && !has(before, "FROM"));
    }
    boolean altersTable = head.equals("ALTER") && before.word(1).equals("TABLE");
    return switch (rest.word(0)) {
      case "SELECT" ->
          BEFORE_SELECT.contains(last)
              || (head.equals("INSERT") && !has(before, "VALUES") && !has(before, "SELECT"));
      case "SET" ->
          (head.equals("UPDATE") && !before.word(1).equals("STATISTICS") && !has(before, "SET"))
              || (head.equals("ALTER") && before.word(1).equals("DATABASE") && !has(before, "SET"))
              || (altersTable && (last.matches("DELETE|UPDATE") || rest.word(1).equals("(")));
      case "DELETE", "UPDATE" -> last.equals("ON") && altersTable;
      case "ALTER", "DROP" -> altersTable && rest.word(1).matches("COLUMN|CONSTRAINT");
      case "IF" -> rest.word(1).equals("EXISTS") && !rest.word(2).equals("(");
      case "INSERT" -> head.equals("BULK");
      case "ROLLBACK" -> last.equals("WITH");
      default -> false;
    };
  }

  private static boolean has(Piece piece, String word) {
    return piece.tokens().stream().anyMatch(token -> token.is(word));
  }
}
