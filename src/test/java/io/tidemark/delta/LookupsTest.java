package io.tidemark.delta;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.ir.Expr;
import io.tidemark.ir.Expr.Op;
import io.tidemark.ir.InputDefinition.Field;
import io.tidemark.ir.JoinBlock;
import io.tidemark.jdbc.Dialect;
import io.tidemark.model.SqlType;
import io.tidemark.model.ValueType;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Inputs are numbered, and each has the keys k0 and k1, which are numbers, and a long text k2. */
class LookupsTest {
  private static final List<Field> KEYS =
      Stream.of(ValueType.INT, ValueType.INT, ValueType.text(601))
          .map(type -> new Field("", "", type))
          .toList();

  @Test
  void aLongTextIsScannedOnlyWhereNoIndexTakesIt() {
    JoinBlock join = inner(0, 1).where(List.of(compare("0.k2 = 1.k2")));

    assertThat(shown(lookups(Dialect.POSTGRES, join).toJoined(0))).containsExactly("1 by [k2]");
    assertThat(shown(lookups(Dialect.SQL_SERVER, join).toJoined(0))).containsExactly("scan 1");
    assertThat(scans(lookups(Dialect.SQL_SERVER, join)))
        .hasSize(2)
        .allMatch(scan -> !scan.known().isEmpty());
  }

  @Test
  void aShortKeyBesideItMayNarrowNothing() {
    JoinBlock join = inner(0, 1).where(List.of(compare("0.k0 = 1.k0"), compare("0.k2 = 1.k2")));

    assertThat(scans(lookups(Dialect.POSTGRES, join))).isEmpty();
    assertThat(scans(lookups(Dialect.SQL_SERVER, join))).hasSize(2);
  }

  @Test
  void aChangeFollowsTheEqualitiesFromWhereItIs() {
    JoinBlock join = inner(0, 1, 2).where(List.of(compare("0.k0 = 1.k0"), compare("1.k1 = 2.k0")));

    assertThat(lookups(join).detours(2)).isEmpty();
    assertThat(shown(lookups(join).toJoined(2))).containsExactly("1 by [k1]", "0 by [k0]");
    assertThat(scans(lookups(join))).isEmpty();
  }

  @Test
  void theInputThatAConditionNarrowsIsTheOneToScan() {
    JoinBlock join = inner(0, 1, 2).where(List.of(compare("0.k0 = 1.k0"), compare("1.k1 < 2.k0")));

    assertThat(shown(lookups(join).toJoined(2))).containsExactly("scan 1", "0 by [k0]");
  }

  @Test
  void anOptionalInputLeadsBackOnlyToTheRowsThatItMatches() {
    JoinBlock join =
        inner(0)
            .left(inner(1).where(List.of(compare("0.k0 = 1.k0"))))
            .left(inner(2).where(List.of(compare("1.k1 = 2.k0"))));

    assertThat(shown(lookups(join).toJoined(2))).containsExactly("1 by [k1]", "0 by [k0]");
    assertThat(lookups(join).detours(2))
        .singleElement()
        .satisfies(
            detour -> {
              assertThat(shown(detour.toAffected())).containsExactly("1 by [k1]");
              assertThat(shown(detour.toJoined())).containsExactly("0 by [k0]", "2 by [k0]");
            });
  }

  @Test
  void withoutAnEqualityAnOptionalInputMayAffectEveryRow() {
    JoinBlock join = inner(0).left(inner(1).where(List.of(compare("0.k0 < 1.k0"))));

    assertThat(shown(lookups(join).detours(1).get(0).toAffected())).containsExactly("scan 0");
  }

  /** The rows of 1 that the ON does not match are still rows of the join. */
  @Test
  void anOuterJoinsConditionFindsNoRequiredRows() {
    JoinBlock join =
        inner(0, 1).left(inner(2).where(List.of(compare("0.k0 = 2.k0"), compare("1.k0 = 2.k1"))));

    assertThat(shown(lookups(join).toJoined(0))).containsExactly("2 by [k0]", "scan 1");
  }

  private static Lookups lookups(JoinBlock join) {
    return lookups(Dialect.POSTGRES, join);
  }

  private static Lookups lookups(Dialect dialect, JoinBlock join) {
    return new Lookups(dialect, join, input -> KEYS);
  }

  private static JoinBlock inner(Integer... inputs) {
    return new JoinBlock(List.of(inputs), List.of(), List.of());
  }

  private static Expr compare(String condition) {
    String[] words = condition.split("[ .]", -1);
    return Expr.of(
        Op.COMPARE,
        words[2],
        Expr.stored(Integer.parseInt(words[0]), words[1], SqlType.UNKNOWN),
        Expr.stored(Integer.parseInt(words[3]), words[4], SqlType.UNKNOWN));
  }

  private static List<String> shown(List<Lookups.Step> steps) {
    return steps.stream()
        .map(step -> step.scans() ? "scan " + step.input() : step.input() + " by " + step.index())
        .toList();
  }

  private static List<Lookups.Step> scans(Lookups lookups) {
    return lookups.join().inputs().stream()
        .flatMap(input -> lookups.scans(input).stream())
        .toList();
  }
}
