// The gRPC plumbing. The protocol is proto/bot.proto.

#include <grpcpp/security/server_credentials.h>
#include <grpcpp/server.h>
#include <grpcpp/server_builder.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <string>
#include <thread>

#include <unistd.h>

#include "bot.grpc.pb.h"
#include "bot.h"

namespace {

// Answers one turn.
void act(Bot& bot, const pb::Turn& turn, pb::Action& action) {
  // An exception costs one fault, and the other deals go on.
  try {
    if (turn.legal_calls_size() > 0) {
      action.set_call(bot.call(turn));
      bot.explain(turn, action);
    } else {
      action.set_card(bot.play(turn));
    }
  } catch (const std::exception& problem) {
    std::string text = std::string("exception: ") + problem.what();
    std::fprintf(stderr, "%s\n", text.c_str());
    // Text that is not UTF-8 would spoil the whole response.
    std::replace_if(text.begin(), text.end(), [](unsigned char byte) { return byte > 127; }, '?');
    action.set_error(text);
  } catch (...) {
    action.set_error("exception: not a std::exception");
  }
}

class Service final : public pb::BotService::Service {
  // Serves one seat, in a thread of its own: every request gets exactly one response.
  grpc::Status Play(grpc::ServerContext*, grpc::ServerReaderWriter<pb::PlayResponse, pb::PlayRequest>* stream) override {
    Bot bot;
    pb::PlayRequest request;
    while (stream->Read(&request)) {
      pb::PlayResponse response;  // stays empty for updates, and for kinds that are added later
      if (request.has_hello()) {
        bot.hello = request.hello();
        pb::Ready& ready = *response.mutable_ready();
        ready.set_name("mybot");
        ready.set_version("0.1.0");
        ready.set_max_tables(4096);
      } else if (request.has_turns()) {
        pb::Actions& actions = *response.mutable_actions();
        for (const pb::Turn& turn : request.turns().turns()) act(bot, turn, *actions.add_actions());
      }
      if (!stream->Write(response)) break;
    }
    return grpc::Status::OK;
  }
};

}  // namespace

int main() {
  const char* address = std::getenv("BRIDGE_BOT_ADDRESS");
  if (!address) {
    std::fputs("To run the bot by hand, give it an address, such as BRIDGE_BOT_ADDRESS=127.0.0.1:50051\n", stderr);
    return 1;
  }
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);  // or what the bot prints would be lost when it ends
  if (std::getenv("BRIDGE_BOT_WATCH_STDIN")) {
    std::thread([] {
      for (char byte; read(STDIN_FILENO, &byte, 1) > 0;) {
      }  // ends when the referee goes
      std::_Exit(0);
    }).detach();
  }
  Service service;
  grpc::ServerBuilder builder;
  builder.AddListeningPort(address, grpc::InsecureServerCredentials());
  builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);  // or a forgotten copy of the bot would share the port
  builder.AddChannelArgument(GRPC_ARG_HTTP2_BDP_PROBE, 0);  // spares each request a ping that measures the bandwidth
  builder.RegisterService(&service);
  const auto server = builder.BuildAndStart();
  if (!server) {
    std::fprintf(stderr, "Cannot listen on %s\n", address);
    return 1;
  }
  server->Wait();
}
