package io.tidemark.sql;

import static io.tidemark.sql.SqlFunctions.words;

import io.tidemark.sql.ScriptPieces.Piece;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Reads a script as SSMS writes it. It throws {@link Refused} for a statement that could make a
 * table or a row, if it cannot follow that.
 */
public final class ScriptParser {
  /** Statements that change no table or row, and are skipped without being reported. */
  private static final Set<String> SILENT =
      words("CHECKPOINT COMMIT DBCC DECLARE PRINT RAISERROR SELECT THROW USE WAITFOR");

  private final String script;
  private final Deque<Piece> pieces;
  private final List<Placed> steps = new ArrayList<>();

  /** A step, and the offset of its statement in the script. */
  public record Placed(Step step, int at) {}

  private ScriptParser(String script) {
    this.script = script;
    this.pieces = new ArrayDeque<>(ScriptPieces.of(script));
  }

  public static List<Placed> parse(String script) {
    return parse(script, Guard.NONE);
  }

  private static List<Placed> parse(String script, Guard guard) {
    ScriptParser parser = new ScriptParser(script);
    while (!parser.pieces.isEmpty()) {
      parser.statement(guard, 0);
    }
    return parser.steps;
  }

  private void statement(Guard guard, int depth) {
    Piece piece = pieces.remove();
    if (depth > Bounds.MAX_NESTING) {
      throw new Refused(piece.start(), Bounds.TOO_NESTED);
    } else if (piece.word(0).matches("IF|WHILE|ELSE")) {
      if (!pieces.isEmpty()) {
        statement(guard.and(textOf(piece)), depth + 1);
      }
    } else if (piece.word(0).equals("BEGIN") && !piece.word(1).startsWith("TRAN")) {
      block(piece, guard, depth);
    } else {
      try {
        read(piece, guard)
            .forEach(step -> steps.add(new Placed(guard.require(step), piece.start())));
      } catch (Refused e) {
        throw new Refused(piece.start() + e.at(), String.valueOf(e.getMessage()));
      }
    }
  }

  private void block(Piece begin, Guard guard, int depth) {
    int before = steps.size();
    while (pieces.isEmpty() || !pieces.element().word(0).equals("END")) {
      if (pieces.isEmpty()) {
        throw new Refused(begin.start(), "This BEGIN has no END. Add one.");
      } else if (begin.word(1).equals("CATCH") && pieces.element().word(0).equals("ROLLBACK")) {
        pieces.remove();
      } else {
        statement(guard, depth + 1);
      }
    }
    pieces.remove();
    // An error ends the whole load, so a CATCH block never runs.
    if (begin.word(1).equals("CATCH")) {
      steps.subList(before, steps.size()).clear();
    }
  }

  private String textOf(Piece piece) {
    return script.substring(piece.start(), piece.end());
  }

  /** Reads one statement. The offsets of its refusals count from the piece's start. */
  private List<Step> read(Piece piece, Guard guard) {
    String head = piece.word(0);
    if (piece.tokens().stream().anyMatch(token -> token.is("INTO")) && head.equals("SELECT")) {
      throw new Refused(0, "SELECT INTO is not supported. Write CREATE TABLE and INSERT.");
    } else if (head.equals("RETURN")
        || (piece.word(1).matches("NOEXEC|PARSEONLY") && piece.word(2).equals("ON"))) {
      throw new Refused(
          0, "The sandbox does not end a script early. Remove this, and what should not run.");
    } else if (head.equals("DBCC") && piece.word(1).equals("CHECKIDENT")) {
      throw new Refused(
          0, "The sandbox does not reseed an identity. Give its first value in CREATE TABLE.");
    } else if (SILENT.contains(head)
        || head.equals("BEGIN")
        || piece.word(1).equals("STATISTICS")) {
      return List.of();
    } else if (head.matches("GRANT|DENY|REVOKE")) {
      return List.of(new Step.LeftOut("permission", ""));
    }
    String text = textOf(piece);
    return switch (head) {
      case "SET" -> setting(piece);
      case "EXEC", "EXECUTE" -> execute(piece, guard);
      case "CREATE", "ALTER", "DROP" -> new DefinitionParser(text, guard.isSet()).read();
      case "INSERT", "UPDATE", "DELETE", "TRUNCATE" -> List.of(new ChangeParser(text).read());
      default ->
          throw new Refused(
              0,
              "The sandbox cannot run a statement that starts with %s. Write it as INSERT, UPDATE or DELETE, or remove it."
                  .formatted(piece.tokens().get(0).text()));
    };
  }

  private static List<Step> setting(Piece piece) {
    String value = piece.word(2).replaceAll("^N?'|'$", "").toLowerCase(Locale.ROOT);
    if (piece.word(1).equals("DATEFORMAT") && value.matches("mdy|dmy|ymd")) {
      return List.of(new Step.DateFormat(value));
    } else if (piece.word(1).matches("DATEFORMAT|ROWCOUNT")
        || (piece.word(1).equals("LANGUAGE") && !value.matches("(us_)?english"))) {
      throw new Refused(
          0,
          "The sandbox does not follow this setting. Remove it, or use SET DATEFORMAT mdy, dmy or"
              + " ymd.");
    }
    return List.of();
  }

  private static List<Step> execute(Piece piece, Guard guard) {
    List<SqlToken> tokens = piece.tokens();
    int last = 1;
    while (piece.word(last + 1).equals(".")) {
      last += 2;
    }
    String procedure = last < tokens.size() ? tokens.get(last).unquoted() : "";
    List<String> arguments =
        tokens.stream()
            .skip(last + 1L)
            .filter(token -> token.isName() || token.kind() == SqlToken.Kind.STRING)
            .map(token -> token.isName() ? token.unquoted() : token.string())
            .toList();
    if (procedure.equalsIgnoreCase("sp_addtype") && arguments.size() >= 2) {
      String type =
          "CREATE TYPE %s FROM %s".formatted(Names.bracket(arguments.get(0)), arguments.get(1));
      boolean notNull = arguments.size() > 2 && arguments.get(2).equalsIgnoreCase("NOT NULL");
      return nested(type + (notNull ? " NOT NULL" : ""), guard);
    } else if (procedure.matches("(?i)sp_rename|sp_bindefault")) {
      throw new Refused(
          0, "The sandbox has no " + procedure + ". Create the table as it should be.");
    } else if (procedure.equals("(") || procedure.equalsIgnoreCase("sp_executesql")) {
      List<SqlToken> texts =
          tokens.stream().filter(token -> token.kind() == SqlToken.Kind.STRING).toList();
      if (texts.size() != 1 || tokens.stream().anyMatch(token -> token.is("+"))) {
        throw new Refused(
            0, "The sandbox runs dynamic SQL only if it is one text. Write the statement out.");
      }
      return nested(texts.get(0).string(), guard);
    }
    return List.of(new Step.LeftOut("call", procedure));
  }

  /** Reads dynamic SQL. A fault in it is reported at the statement that runs it. */
  private static List<Step> nested(String script, Guard guard) {
    try {
      return parse(script, guard).stream().map(Placed::step).toList();
    } catch (Refused e) {
      throw new Refused(0, String.valueOf(e.getMessage()));
    }
  }
}
