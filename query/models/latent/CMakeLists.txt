find_package(Eigen3 3.4 CONFIG REQUIRED)
find_package(Spectra 1.0 CONFIG REQUIRED)

cairn_sources(sources)
add_library(cairn_latent OBJECT ${sources})
cairn_target(cairn_latent)
target_link_libraries(cairn_latent PUBLIC cairn_crn PRIVATE Eigen3::Eigen Spectra::Spectra)
