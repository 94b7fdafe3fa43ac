// The gRPC plumbing. The protocol is proto/bot.proto, and botv1 is generated from it.

package main

import (
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"runtime/debug"
	"strings"

	"google.golang.org/grpc"

	pb "bot/botv1"
)

type service struct {
	pb.UnimplementedBotServiceServer
}

// Play serves one seat: every request gets exactly one response.
func (service) Play(stream pb.BotService_PlayServer) error {
	bot := &Bot{}
	for {
		request, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
		response := &pb.PlayResponse{} // stays empty for updates, and for kinds that are added later
		switch kind := request.Kind.(type) {
		case *pb.PlayRequest_Hello:
			bot.Hello = kind.Hello
			response.Kind = &pb.PlayResponse_Ready{Ready: &pb.Ready{Name: "mybot", Version: "0.1.0", MaxTables: 4096}}
		case *pb.PlayRequest_Turns:
			actions := make([]*pb.Action, len(kind.Turns.Turns))
			for i, turn := range kind.Turns.Turns {
				actions[i] = act(bot, turn)
			}
			response.Kind = &pb.PlayResponse_Actions{Actions: &pb.Actions{Actions: actions}}
		}
		if err := stream.Send(response); err != nil {
			return err
		}
	}
}

// act answers one turn.
func act(bot *Bot, turn *pb.Turn) (action *pb.Action) {
	defer func() {
		// A panic costs one fault, and the other deals go on.
		if problem := recover(); problem != nil {
			text := fmt.Sprintf("panic: %v\n%s", problem, debug.Stack())
			log.Print(text)
			action = &pb.Action{Error: strings.ToValidUTF8(text, "?")}
		}
	}()
	if len(turn.LegalCalls) > 0 {
		call := bot.Call(turn)
		action = bot.Explain(turn, call)
		action.Choice = &pb.Action_Call{Call: call}
		return action
	}
	return &pb.Action{Choice: &pb.Action_Card{Card: bot.Play(turn)}}
}

func main() {
	address := os.Getenv("BRIDGE_BOT_ADDRESS")
	if address == "" {
		log.Fatal("To run the bot by hand, give it an address, such as BRIDGE_BOT_ADDRESS=127.0.0.1:50051")
	}
	if _, watch := os.LookupEnv("BRIDGE_BOT_WATCH_STDIN"); watch {
		go func() {
			_, _ = io.Copy(io.Discard, os.Stdin) // returns when the referee goes
			os.Exit(0)
		}()
	}
	debug.SetGCPercent(400) // the heap is tiny, and nearly all of it lives for one request
	network := "tcp"
	if path, ok := strings.CutPrefix(address, "unix:"); ok {
		network, address = "unix", path
	}
	listener, err := net.Listen(network, address)
	if err != nil {
		log.Fatal(err)
	}
	// Fixed windows hold the largest request, and spare each one a ping that measures the bandwidth.
	server := grpc.NewServer(grpc.InitialWindowSize(4<<20), grpc.InitialConnWindowSize(4<<20))
	pb.RegisterBotServiceServer(server, service{})
	log.Fatal(server.Serve(listener))
}
