package io.tidemark.flink;

import io.tidemark.model.ErrorCode;
import io.tidemark.model.TidemarkException;
import java.util.List;
import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.api.common.state.OperatorStateStore;
import org.apache.flink.api.common.typeutils.base.BooleanSerializer;
import org.apache.flink.runtime.execution.SuppressRestartsException;
import org.apache.flink.runtime.util.EnvironmentInformation;

/**
 * One Flink release remembers in a savepoint that a sink's input has ended, and then fails on each
 * record after the restore. This turns its restart loop into one clear error.
 */
final class DrainGuard {
  private static final String AFFECTED = "1.20.1";

  private final ListState<Boolean> drained;

  DrainGuard(OperatorStateStore store) throws Exception {
    drained = store.getListState(new ListStateDescriptor<>("drained", BooleanSerializer.INSTANCE));
    String release = EnvironmentInformation.getVersion();
    if (drained.get().iterator().hasNext() && AFFECTED.equals(release)) {
      throw new SuppressRestartsException(
          new TidemarkException(
              ErrorCode.BAD_FLINK_SETTINGS,
              "Flink %s cannot resume a savepoint that was taken with --drain. Start the job without it: it goes on from the warehouse's mark, and nothing is lost."
                  .formatted(release)));
    }
    drained.clear();
  }

  void inputHasEnded() throws Exception {
    drained.update(List.of(true));
  }
}
