package io.tidemark.flink;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.blob.BlobServer;
import org.apache.flink.runtime.dispatcher.DispatcherGateway;
import org.apache.flink.runtime.dispatcher.SessionDispatcherFactory;
import org.apache.flink.runtime.dispatcher.runner.DefaultDispatcherRunnerFactory;
import org.apache.flink.runtime.entrypoint.component.DefaultDispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.entrypoint.component.DispatcherResourceManagerComponent;
import org.apache.flink.runtime.entrypoint.component.DispatcherResourceManagerComponentFactory;
import org.apache.flink.runtime.heartbeat.HeartbeatServices;
import org.apache.flink.runtime.metrics.MetricRegistry;
import org.apache.flink.runtime.minicluster.MiniCluster;
import org.apache.flink.runtime.minicluster.MiniClusterConfiguration;
import org.apache.flink.runtime.resourcemanager.StandaloneResourceManagerFactory;
import org.apache.flink.runtime.rest.HttpMethodWrapper;
import org.apache.flink.runtime.rest.RestEndpointFactory;
import org.apache.flink.runtime.rest.handler.RestHandlerConfiguration;
import org.apache.flink.runtime.rest.handler.RestHandlerSpecification;
import org.apache.flink.runtime.rpc.FatalErrorHandler;
import org.apache.flink.runtime.security.token.DelegationTokenManager;
import org.apache.flink.runtime.webmonitor.WebMonitorEndpoint;
import org.apache.flink.runtime.webmonitor.retriever.MetricQueryServiceRetriever;
import org.apache.flink.shaded.netty4.io.netty.channel.ChannelInboundHandler;

/**
 * A Flink in this process that listens on no port, except optionally for a read-only web UI.
 *
 * <p>With one TaskManager, its RPC, metrics and shuffle need no socket. But Flink has no setting
 * that turns off its blob server or its REST API, neither of which has a login, and the latter runs
 * any job that it is sent. So both are closed while it starts.
 */
final class LocalCluster extends MiniCluster {
  private final boolean webUi;

  LocalCluster(MiniClusterConfiguration configuration, boolean webUi) {
    super(configuration);
    this.webUi = webUi;
  }

  @Override
  protected Collection<? extends DispatcherResourceManagerComponent>
      createDispatcherResourceManagerComponents(
          Configuration configuration,
          RpcServiceFactory rpc,
          BlobServer blobs,
          HeartbeatServices heartbeats,
          DelegationTokenManager tokens,
          MetricRegistry metrics,
          MetricQueryServiceRetriever metricQueries,
          FatalErrorHandler onFatalError)
          throws Exception {
    // This closes only the socket. The blob store still works, since the TaskManager reads its
    // folder directly.
    blobs.close();
    return super.createDispatcherResourceManagerComponents(
        configuration, rpc, blobs, heartbeats, tokens, metrics, metricQueries, onFatalError);
  }

  @Override
  protected DispatcherResourceManagerComponentFactory
      createDispatcherResourceManagerComponentFactory() {
    return new DefaultDispatcherResourceManagerComponentFactory(
        DefaultDispatcherRunnerFactory.createSessionRunner(SessionDispatcherFactory.INSTANCE),
        StandaloneResourceManagerFactory.getInstance(),
        restEndpoints());
  }

  private RestEndpointFactory<DispatcherGateway> restEndpoints() {
    return (configuration, dispatcher, resources, blobs, executor, metrics, election, onError) -> {
      RestHandlerConfiguration rest = RestHandlerConfiguration.fromConfiguration(configuration);
      return new WebMonitorEndpoint<DispatcherGateway>(
          dispatcher,
          configuration,
          rest,
          resources,
          blobs,
          executor,
          metrics,
          election,
          RestEndpointFactory.createExecutionGraphCache(rest),
          onError) {
        @Override
        protected List<Tuple2<RestHandlerSpecification, ChannelInboundHandler>> initializeHandlers(
            CompletableFuture<String> address) {
          List<Tuple2<RestHandlerSpecification, ChannelInboundHandler>> handlers =
              webUi ? super.initializeHandlers(address) : new ArrayList<>();
          handlers.removeIf(handler -> !onlyShows(handler.f0));
          return handlers;
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // The cluster's own close waits for it.
        public void startInternal() throws Exception {
          if (webUi) {
            super.startInternal();
          } else {
            closeAsync();
          }
        }
      };
    };
  }

  /**
   * Whether a request changes nothing. Not every GET qualifies: for YARN's proxy, Flink also has
   * GETs that cancel and stop a job.
   */
  private static boolean onlyShows(RestHandlerSpecification request) {
    return request.getHttpMethod() == HttpMethodWrapper.GET
        && !request.getTargetRestEndpointURL().contains("/yarn-");
  }
}
