package io.tidemark.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import io.tidemark.model.Commit;
import io.tidemark.model.Lsn;
import io.tidemark.model.Mark;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LowMarksTest {
  private static final LocalDateTime TIME = LocalDateTime.parse("2024-03-01T12:00");
  private static final Mark MARK = commit(5, "a").asMark(TIME.atOffset(ZoneOffset.UTC));

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      textBlock =
          """
          # what the source has,          commit, transaction, low mark, restored
          the commit at the mark,         5,      a,           1,        false
          another commit at its LSN,      5,      b,           1,        true
          only an earlier commit,         4,      b,           1,        true
          no commit up to the mark,       ,       ,            1,        true
          what cleanup has yet to delete, 4,      b,           6,        false
          nothing after a cleanup,        ,       ,            6,        false
          """)
  void aCommitThatCleanupCannotHaveRemovedMustBeThere(
      String what, Long lsn, String transaction, long lowMark, boolean restored) {
    SourceLog log = new Log(Optional.ofNullable(lsn).map(at -> commit(at, transaction)), lowMark);

    assertThat(LowMarks.isRestored(log, MARK)).as(what).isEqualTo(restored);
  }

  private static Commit commit(long lsn, String transaction) {
    return new Commit(new Lsn(lsn, 1), TIME, transaction);
  }

  private record Log(Optional<Commit> upToTheMark, long lowMark) implements SourceLog {
    @Override
    public Optional<Commit> atOrBefore(Lsn lsn) {
      return upToTheMark;
    }

    @Override
    public List<InstanceRow> instances() {
      return List.of(new InstanceRow(1, 2, "dbo_Sales", "created", new Lsn(lowMark, 1)));
    }

    @Override
    public boolean isReadOnly() {
      return false;
    }

    @Override
    public Lsn capturedMax() {
      throw new UnsupportedOperationException();
    }

    @Override
    public Optional<Commit> after(Lsn from, int count, Lsn max) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Optional<Commit> lastBy(LocalDateTime time, Lsn max) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Optional<Commit> beforeLeaving(
        Lsn from, Lsn to, LocalDateTime earliest, LocalDateTime latest) {
      throw new UnsupportedOperationException();
    }

    @Override
    public Optional<ZoneOffset> offsetAt(Instant moment) {
      throw new UnsupportedOperationException();
    }

    @Override
    public int count(Lsn from, Lsn max, int limit) {
      throw new UnsupportedOperationException();
    }

    @Override
    public OffsetDateTime now() {
      throw new UnsupportedOperationException();
    }
  }
}
