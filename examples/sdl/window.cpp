#include "window.hpp"

#include <SDL_ttf.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <numbers>
#include <utility>

namespace {

constexpr float kPi = std::numbers::pi_v<float>;

template <class T>
T insist(T result) {
  if (result) return result;
  std::fprintf(stderr, "SDL: %s\n", SDL_GetError());
  std::exit(1);
}

SDL_Color toSdl(Rgba color) {
  const auto byte = [](float part) {
    return static_cast<Uint8>(part > 0 ? std::lround(std::min(part, 1.0F) * 255) : 0);
  };
  return {byte(color.r), byte(color.g), byte(color.b), byte(color.a)};
}

SDL_Vertex vertex(Point at, Rgba color) { return {{at.x, at.y}, toSdl(color), {}}; }

Point polar(float angle, float radius) { return {std::cos(angle) * radius, std::sin(angle) * radius}; }

/// The band between two closed rings, whose vertices alternate: inner, outer, inner, outer. It fills the inner too.
std::vector<int> trianglesOfRings(std::size_t vertices) {
  const int count = static_cast<int>(vertices);
  std::vector<int> triangles;
  for (int i = 0; i < count; i += 2) {
    const int next = (i + 2) % count;
    triangles.insert(triangles.end(), {0, i, next, i, i + 1, next, next, i + 1, next + 1});
  }
  return triangles;
}

}  // namespace

struct Window::State {
  struct Label {
    SDL_Texture* texture = nullptr;
    bool drawn = false;
  };

  void draw(std::span<SDL_Vertex> vertices, std::span<const int> triangles) const {
    for (SDL_Vertex& it : vertices) it.position = {it.position.x - camera.x, it.position.y - camera.y};
    SDL_RenderGeometry(renderer, nullptr, vertices.data(), static_cast<int>(vertices.size()), triangles.data(),
                       static_cast<int>(triangles.size()));
  }

  Point camera;
  SDL_Window* window = nullptr;
  SDL_Renderer* renderer = nullptr;
  std::array<TTF_Font*, 4> fonts{};
  std::map<std::pair<Font, std::string>, Label> labels;  // Each is kept for as long as every frame draws it.
  std::vector<SDL_Event> events;
  Uint64 frameBegan = 0;
  double dt = 0;
};

Window::Window(const char* title) : state_(std::make_unique<State>()) {
  SDL_SetMainReady();
  insist(SDL_Init(SDL_INIT_VIDEO) == 0 && TTF_Init() == 0);
  SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
  state_->window = insist(SDL_CreateWindow(title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, kWidth, kHeight, 0));
  state_->renderer = insist(SDL_CreateRenderer(state_->window, -1, SDL_RENDERER_PRESENTVSYNC));
  SDL_SetRenderDrawBlendMode(state_->renderer, SDL_BLENDMODE_BLEND);
  state_->fonts = {insist(TTF_OpenFont(SANS_FONT, 13)), insist(TTF_OpenFont(SANS_FONT, 19)),
                   insist(TTF_OpenFont(SANS_FONT, 46)), insist(TTF_OpenFont(MONO_FONT, 14))};
  state_->frameBegan = SDL_GetPerformanceCounter();
}

Window::~Window() {
  for (TTF_Font* font : state_->fonts) TTF_CloseFont(font);
  SDL_DestroyRenderer(state_->renderer);
  SDL_DestroyWindow(state_->window);
  TTF_Quit();
  SDL_Quit();
}

bool Window::nextFrame() {
  SDL_RenderPresent(state_->renderer);
  for (auto label = state_->labels.begin(); label != state_->labels.end();) {
    if (std::exchange(label->second.drawn, false)) {
      ++label;
    } else {
      SDL_DestroyTexture(label->second.texture);
      label = state_->labels.erase(label);
    }
  }

  const auto elapsed = [&] {
    return static_cast<double>(SDL_GetPerformanceCounter() - state_->frameBegan) /
           static_cast<double>(SDL_GetPerformanceFrequency());
  };
  while (elapsed() < 1.0 / 250) SDL_Delay(1);  // Where there is no vertical sync.
  state_->dt = elapsed();
  state_->frameBegan = SDL_GetPerformanceCounter();

  state_->events.clear();
  for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
    if (event.type == SDL_QUIT || (event.type == SDL_KEYDOWN && event.key.keysym.sym == SDLK_ESCAPE)) return false;
    state_->events.push_back(event);
  }
  return true;
}

double Window::dt() const { return state_->dt; }

std::span<const SDL_Event> Window::events() const { return state_->events; }

SDL_Renderer* Window::renderer() const { return state_->renderer; }

void Window::setCamera(Point offset) { state_->camera = offset; }

void Window::gradient(Point corner, Point size, Rgba top, Rgba bottom) {
  std::array corners{vertex(corner, top), vertex(corner + Point{size.x, 0}, top), vertex(corner + size, bottom),
                     vertex(corner + Point{0, size.y}, bottom)};
  constexpr std::array kTriangles{0, 1, 2, 0, 2, 3};
  state_->draw(corners, kTriangles);
}

// The edge is a band, a pixel wide, that fades out.
void Window::polygon(std::span<const Point> outline, Rgba color) {
  const auto outward = [](Point from, Point to) {
    const Point along = to - from;
    return Point{along.y, -along.x} * (1 / std::max(std::hypot(along.x, along.y), 1e-2F));
  };
  std::vector<SDL_Vertex> rings;
  for (std::size_t i = 0, count = outline.size(); i < count; ++i) {
    const Point at = outline[i];
    const Point half = (outward(outline[(i + count - 1) % count], at) + outward(at, outline[(i + 1) % count])) * 0.3F;
    rings.insert(rings.end(), {vertex(at - half, color), vertex(at + half, color.faded(0))});
  }
  state_->draw(rings, trianglesOfRings(rings.size()));
}

void Window::box(Point centre, Point size, float radius, Rgba color, float angle) {
  if (!(size.x > 0 && size.y > 0)) return;
  radius = std::min({radius, size.x / 2, size.y / 2});
  const int steps = 2 + static_cast<int>(std::sqrt(std::min(radius, 400.0F)) * 1.5F);
  constexpr std::array<Point, 4> kCorners{{{1, 1}, {-1, 1}, {-1, -1}, {1, -1}}};
  std::vector<Point> outline;
  float begin = angle;
  for (const Point corner : kCorners) {
    const Point pivot = centre + polar(angle, corner.x * (size.x / 2 - radius)) +
                        polar(angle + kPi / 2, corner.y * (size.y / 2 - radius));
    for (int i = 0; i <= steps; ++i) {
      outline.push_back(pivot + polar(begin + kPi / 2 * static_cast<float>(i) / static_cast<float>(steps), radius));
    }
    begin += kPi / 2;
  }
  polygon(outline, color);
}

void Window::circle(Point centre, float radius, Rgba color) { box(centre, {2 * radius, 2 * radius}, radius, color); }

void Window::line(Point from, Point to, float width, Rgba color) {
  const Point along = to - from;
  box((from + to) * 0.5F, {std::hypot(along.x, along.y) + width, width}, width, color, std::atan2(along.y, along.x));
}

void Window::glow(Point centre, float radius, Rgba color) {
  constexpr int kSpokes = 40;
  // Cones of several widths add up to a soft peak.
  for (const float share : {1.0F, 0.65F, 0.35F}) {
    std::vector<SDL_Vertex> rings;
    for (int i = 0; i < kSpokes; ++i) {
      const Point rim = centre + polar(2 * kPi * static_cast<float>(i) / kSpokes, radius * share);
      rings.insert(rings.end(), {vertex(centre, color.faded(0.4F)), vertex(rim, color.faded(0))});
    }
    state_->draw(rings, trianglesOfRings(rings.size()));
  }
}

void Window::text(Point left, std::string_view text, Font font, Rgba color) {
  const std::string line(text);
  State::Label& label = state_->labels[{font, line}];
  label.drawn = true;
  if (label.texture == nullptr) {
    SDL_Surface* surface =
        TTF_RenderUTF8_Blended(state_->fonts[static_cast<std::size_t>(font)], line.c_str(), toSdl(Rgba{}));
    label.texture = surface != nullptr ? SDL_CreateTextureFromSurface(state_->renderer, surface) : nullptr;
    SDL_FreeSurface(surface);
  }
  SDL_Rect place{};
  if (SDL_QueryTexture(label.texture, nullptr, nullptr, &place.w, &place.h) != 0) return;  // An empty line has none.
  place.x = static_cast<int>(std::lround(left.x - state_->camera.x));
  place.y = static_cast<int>(std::lround(left.y - state_->camera.y)) - place.h / 2;
  const SDL_Color tint = toSdl(color);
  SDL_SetTextureColorMod(label.texture, tint.r, tint.g, tint.b);
  SDL_SetTextureAlphaMod(label.texture, tint.a);
  SDL_RenderCopy(state_->renderer, label.texture, nullptr, &place);
}
