// The gRPC plumbing. The protocol is proto/bot.proto.

package bot;

import bridge.bot.v1.Action;
import bridge.bot.v1.Actions;
import bridge.bot.v1.BotServiceGrpc;
import bridge.bot.v1.PlayRequest;
import bridge.bot.v1.PlayResponse;
import bridge.bot.v1.Ready;
import bridge.bot.v1.Turn;
import io.grpc.netty.shaded.io.grpc.netty.NettyServerBuilder;
import io.grpc.netty.shaded.io.netty.channel.ChannelOption;
import io.grpc.netty.shaded.io.netty.channel.nio.NioEventLoopGroup;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioServerDomainSocketChannel;
import io.grpc.netty.shaded.io.netty.channel.socket.nio.NioServerSocketChannel;
import io.grpc.stub.StreamObserver;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetSocketAddress;
import java.net.URI;
import java.net.UnixDomainSocketAddress;

public final class Main extends BotServiceGrpc.BotServiceImplBase {
  /** Serves one seat: every request gets exactly one response. */
  @Override
  public StreamObserver<PlayRequest> play(StreamObserver<PlayResponse> responses) {
    return new StreamObserver<>() {
      private Bot bot;

      @Override
      public void onNext(PlayRequest request) {
        var response = PlayResponse.newBuilder();
        switch (request.getKindCase()) {
          case HELLO -> {
            bot = new Bot(request.getHello());
            response.setReady(Ready.newBuilder().setName("mybot").setVersion("0.1.0").setMaxTables(4096));
          }
          case TURNS -> {
            var actions = Actions.newBuilder();
            request.getTurns().getTurnsList().forEach(turn -> actions.addActions(act(bot, turn)));
            response.setActions(actions);
          }
          default -> {} // updates, and kinds that are added later
        }
        responses.onNext(response.build());
      }

      @Override
      public void onCompleted() {
        responses.onCompleted();
      }

      @Override
      public void onError(Throwable error) {} // the referee has dropped the stream
    };
  }

  /** Answers one turn. */
  private static Action.Builder act(Bot bot, Turn turn) {
    var action = Action.newBuilder();
    try {
      if (turn.getLegalCallsCount() > 0) {
        return bot.explain(turn, action.setCall(bot.call(turn)));
      }
      return action.setCard(bot.play(turn));
    } catch (RuntimeException | AssertionError | StackOverflowError error) {
      // An exception costs one fault, and the other deals go on.
      var trace = new StringWriter();
      error.printStackTrace(new PrintWriter(trace));
      System.err.print(trace);
      return action.setError(trace.toString());
    }
  }

  private static NettyServerBuilder listeningOn(String address) {
    if (address.startsWith("unix:")) {
      return NettyServerBuilder.forAddress(UnixDomainSocketAddress.of(address.substring("unix:".length())))
          .channelType(NioServerDomainSocketChannel.class)
          .withChildOption(ChannelOption.SO_KEEPALIVE, null);
    }
    var uri = URI.create("tcp://" + address);
    return NettyServerBuilder.forAddress(new InetSocketAddress(uri.getHost(), uri.getPort()))
        .channelType(NioServerSocketChannel.class);
  }

  public static void main(String[] args) throws IOException, InterruptedException {
    String address = System.getenv("BRIDGE_BOT_ADDRESS");
    if (address == null) {
      System.err.println("To run the bot by hand, give it an address, such as BRIDGE_BOT_ADDRESS=127.0.0.1:50051");
      System.exit(1);
    }
    // Java's own sockets, which need no native library on any system.
    var loop = new NioEventLoopGroup(1);
    var server = listeningOn(address).bossEventLoopGroup(loop).workerEventLoopGroup(loop).addService(new Main()).build();
    try {
      server.start();
      if (System.getenv("BRIDGE_BOT_WATCH_STDIN") == null) {
        server.awaitTermination();
      } else {
        System.in.transferTo(OutputStream.nullOutputStream()); // returns when the referee goes
      }
    } catch (IOException error) {
      error.printStackTrace();
      System.exit(1);
    }
    System.exit(0);
  }
}
