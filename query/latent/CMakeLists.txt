find_package(Eigen3 3.4 CONFIG REQUIRED)
find_package(Spectra 1.0 CONFIG REQUIRED)

add_library(cairn_latent OBJECT
  eigenvectors.cpp factorize.cpp folded.cpp kernels.cpp model.cpp moments.cpp projection.cpp
  rating_matrix.cpp ridge.cpp vectors.cpp)
cairn_target(cairn_latent)
target_link_libraries(cairn_latent PUBLIC cairn_crn PRIVATE Eigen3::Eigen Spectra::Spectra)
