-- For wrk. Arguments: a method, and a file with a path a line or, for POST, a body a line.
local requests, sent = {}, 0

function init(arguments)
  local method = arguments[1]
  for line in io.lines(arguments[2]) do
    requests[#requests + 1] = method == "GET" and wrk.format(method, line)
      or wrk.format(method, "/v1/ratings", {["Content-Type"] = "application/json"}, line)
  end
end

function request()
  sent = sent % #requests + 1
  return requests[sent]
end

function done(summary, latency)
  local errors = summary.errors
  io.write(string.format("= %8.0f a second, median %5d us, p99 %5d us, %d failed\n",
    summary.requests / summary.duration * 1e6, latency:percentile(50), latency:percentile(99),
    errors.status + errors.connect + errors.read + errors.write + errors.timeout))
end
