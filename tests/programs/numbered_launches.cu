// numbered_launches HOW COUNT launches one kernel COUNT times. Each launch can tell its own number.
//   streams  On four streams, with the number as an argument.
//   alike    On four streams, all with the same arguments. A counter on the GPU gives the number.
//   threads  From a new host thread each time, on that thread's own stream.
//   graph    In a graph of five nodes with different arguments, which is launched several times.
//   twins    The same with five nodes that are alike.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

__global__ void tick(int* count, int step) {
    int before = atomicAdd(count, 1);
    int number = step > 0 ? step : before + 1;
    count[1] = number;  // MARK:tick
}

int main(int, char** argv) {
    const std::string how = argv[1];
    const int launches = std::atoi(argv[2]);
    int* count;
    cudaMalloc(&count, 2 * sizeof(int));
    cudaMemset(count, 0, 2 * sizeof(int));
    cudaStream_t streams[4];
    for (auto& stream : streams) cudaStreamCreate(&stream);
    if (how == "graph" || how == "twins") {
        cudaGraph_t graph;
        cudaGraphExec_t executable;
        cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal);
        for (int node = 0; node < 5; ++node) tick<<<1, 1, 0, streams[0]>>>(count, how == "graph" ? -node : 0);
        cudaStreamEndCapture(streams[0], &graph);
        cudaGraphInstantiate(&executable, graph);
        for (int done = 0; done < launches; done += 5) cudaGraphLaunch(executable, streams[0]);  // MARK:graph
    }
    for (int step = 1; step <= launches; ++step) {
        if (how == "threads")
            std::thread([=] { tick<<<1, 1, 0, cudaStreamPerThread>>>(count, step); }).join();
        else if (how == "streams" || how == "alike")
            tick<<<1, 1, 0, streams[step % 4]>>>(count, how == "alike" ? 0 : step);  // MARK:launch
    }
    int result = 0;
    cudaDeviceSynchronize();
    cudaMemcpy(&result, count, sizeof result, cudaMemcpyDeviceToHost);
    std::printf("%d ticks\n", result);
}
