"""The gRPC plumbing, all of which is in harness.sdk."""

from bot import MyBot

from harness.sdk import serve

if __name__ == "__main__":
    serve(MyBot)
