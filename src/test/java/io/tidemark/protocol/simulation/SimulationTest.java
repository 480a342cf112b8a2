package io.tidemark.protocol.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.testing.Seeds;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SimulationTest {
  @BeforeAll
  static void silence() {
    Simulation.logTheProtocol(false);
  }

  @AfterAll
  static void restoreTheLog() {
    Simulation.logTheProtocol(true);
  }

  @Test
  void theGuaranteesHoldInTenThousandRunsWithEveryKindOfFaultAndAction() {
    Simulation simulation = new Simulation();

    // Most are fixed, so that a change is seldom held up by a rare failure that it has not caused.
    simulation.run(1, 9_500);
    simulation.run(9_500 + Seeds.seed(), 500);

    assertThat(simulation.struck())
        .containsOnlyKeys(Fault.values())
        .allSatisfy((fault, count) -> assertThat(count).isGreaterThan(100));
    assertThat(simulation.done())
        .containsOnlyKeys(Action.values())
        .allSatisfy((action, count) -> assertThat(count).as(action.name()).isGreaterThan(50));
  }

  /**
   * Moving the mark back for a load would leave the other facts with sales that the source has
   * lost.
   */
  @Test
  void aRestoreDuringTheLoadOfANewFactIsNoticed() {
    Simulation simulation = new Simulation();

    simulation.runWith(Set.of(Fault.FACTS_EDITED, Fault.SOURCE_RESTORED), 1500);

    assertThat(simulation.struck()).containsOnlyKeys(Fault.FACTS_EDITED, Fault.SOURCE_RESTORED);
  }

  @Test
  void aResyncThatGoesBackBeforeACommitWhichCaptureFindsAgainStartsANewTimeline() {
    Simulation simulation = new Simulation();

    simulation.run(253_188_788, 1);

    assertThat(simulation.struck()).containsKey(Fault.SOURCE_RESTORED);
  }

  @Test
  void aSeedGivesTheSameTraceEachTimeAndAnotherSeedAnother() {
    for (long seed = 1; seed <= 50; seed++) {
      assertThat(trace(seed))
          .anyMatch(line -> line.contains(" publishes "))
          .isEqualTo(trace(seed))
          .isNotEqualTo(trace(seed + 1));
    }
  }

  private static List<String> trace(long seed) {
    List<String> lines = new ArrayList<>();
    Simulation.playShort(seed, Set.of(), lines::add);
    return lines;
  }
}
